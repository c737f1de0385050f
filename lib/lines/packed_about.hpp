// The section of a .tfl file that describes the whole list, as JSON.
#pragma once

#include "lines/page_store.hpp"

namespace trifid {

struct PackedAbout {
    Catalogue catalogue;
    std::vector<Species> slots;
    std::vector<std::string> gases; ///< at least one
    bool has_quanta = false;
};

std::string about_text(const Catalogue &catalogue, const PageStore &store);
/// `name` is the file's.
PackedAbout read_about(std::string_view words, const std::string &name);

} // namespace trifid
