// Lays out the FITS file of a reduction's planes, with their headers, and writes its catalogue.
#pragma once

#include "image/output_file.hpp"
#include "image/reduction/task.hpp"

namespace trifid::reduction {

/// `run` runs the task of that number. Any catalogue that the tasks have made by then is the file's last HDU.
void write_product(std::span<const Task> tasks, const FileOutput &to, const std::string &device,
                   const std::function<void(std::size_t, const Outputs::Write &)> &run, const Catalog &catalog,
                   const Progress &progress, Warnings &warnings);

/// Its positions then count from 1, as FITS's do.
void write_catalog(Catalog catalog, const Task &task, TableWriter writer, const Sink &sink);

} // namespace trifid::reduction
