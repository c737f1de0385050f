// What every C entry point does at the boundary: check pointers, read sized structs, and turn exceptions into errors.
#include "api/boundary.hpp"

#include "backends/self_test.hpp"

#include <filesystem>

#include "jobs/locked_file.hpp"

#include <cstdio>

#include "backends/backend.hpp"
#include "jobs/warning_summary.hpp"
#include "runtime/text.hpp"

namespace trifid::api {
namespace {

/// Allocates nothing, since memory may be what ran out.
void copy_text(char *to, const char *from, const char *remedy = "")
{
    if (std::snprintf(to, TRIFID_MESSAGE_SIZE, "%s%s", from, remedy) >= TRIFID_MESSAGE_SIZE) {
        // A long path must not push out the cause and the remedy, so the middle goes.
        constexpr int head = TRIFID_MESSAGE_SIZE / 4, tail = TRIFID_MESSAGE_SIZE / 2;
        std::snprintf(to, TRIFID_MESSAGE_SIZE, "%.*s...%.*s%.128s", head, from, tail, from + std::strlen(from) - tail,
                      remedy);
    }
}

void add_causes(const std::exception &failure, trifid_error &error)
{
    try {
        if (error.cause_count < TRIFID_MAX_CAUSES) std::rethrow_if_nested(failure);
    } catch (const std::exception &cause) {
        copy_text(error.causes[error.cause_count++], cause.what());
        add_causes(cause, error);
    }
}

void copy_warnings(const std::vector<std::string> &messages, trifid_error &error)
{
    for (const std::string &message : messages)
        if (error.warning_count < TRIFID_MAX_WARNINGS)
            copy_text(error.warnings[error.warning_count++], message.c_str());
    if (messages.size() > TRIFID_MAX_WARNINGS)
        std::snprintf(error.warnings[TRIFID_MAX_WARNINGS - 1], TRIFID_MESSAGE_SIZE, "%zu more warnings are not shown",
                      messages.size() - TRIFID_MAX_WARNINGS + 1);
}

void add_warnings(const Warnings &warnings, trifid_error &error)
{
    try {
        jobs::WarningSummary summary;
        for (const std::string &message : warnings.messages()) summary.add(message);
        copy_warnings(summary.whole(), error);
    } catch (const std::bad_alloc &) {
        copy_warnings(warnings.messages(), error);
    }
}

void fail(trifid_error &error, trifid_status code, const std::exception &failure, const char *remedy)
{
    error.code = code;
    copy_text(error.message, failure.what(), remedy);
    add_causes(failure, error);
}

} // namespace

trifid_status run_guarded(trifid_error *error, void (*body)(void *, Warnings &), void *context) noexcept
{
    trifid_error unread;
    trifid_error &report = error != nullptr ? *error : unread;
    report.code = TRIFID_OK;
    report.cause_count = report.warning_count = 0;
    report.message[0] = '\0';
    Warnings warnings;
    const Visit visit;
    try {
        if (Visit::was_cut_short())
            throw Error(TRIFID_ERROR_DEVICE,
                        text("this process was forked while another thread was inside Trifid; ", fork_remedy));
        body(context, warnings);
        for (std::string &fault : take_driver_faults()) warnings.add(std::move(fault));
    } catch (const Error &failure) {
        fail(report, failure.code(), failure, "");
    } catch (const BackendError &failure) {
        if (failure.kind() == BackendError::Kind::out_of_memory)
            fail(report, TRIFID_ERROR_MEMORY, failure, "; the device is out of memory, so make the problem smaller");
        else if (failure.kind() == BackendError::Kind::failed)
            fail(report, TRIFID_ERROR_DEVICE, failure, "; try another device");
        else
            fail(report,
                 failure.kind() == BackendError::Kind::fault      ? TRIFID_ERROR_KERNEL
                 : failure.kind() == BackendError::Kind::rejected ? TRIFID_ERROR_SOURCE
                                                                  : TRIFID_ERROR_DEVICE,
                 failure, "");
    } catch (const jobs::FileError &failure) {
        fail(report, TRIFID_ERROR_FILE, failure, "");
    } catch (const std::filesystem::filesystem_error &failure) {
        fail(report, TRIFID_ERROR_FILE, failure, "; check its name and permissions");
    } catch (const std::bad_alloc &) {
        report.code = TRIFID_ERROR_MEMORY;
        copy_text(report.message, "the host is out of memory; make the problem smaller");
    } catch (const std::exception &failure) {
        fail(report, TRIFID_ERROR_INTERNAL, failure, "; this is a fault in Trifid, so please report it");
    } catch (...) {
        report.code = TRIFID_ERROR_INTERNAL;
        copy_text(report.message, "a callback threw an exception; return non-zero from it instead");
    }
    add_warnings(warnings, report);
    return report.code;
}

void refuse_null(const char *name)
{
    throw Error(TRIFID_ERROR_ARGUMENT, text(name, " is NULL; pass a valid pointer"));
}

void check_size(const void *from, std::size_t size, std::size_t first_release, std::size_t known, const char *name)
{
    constexpr std::size_t largest_struct = 4096;
    if (size < first_release || size > largest_struct)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("the size in ", name, " is ", size, "; fill the struct with its _init function first"));
    const std::string_view bytes(static_cast<const char *>(from), size);
    if (bytes.find_first_not_of('\0', known) != std::string_view::npos)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text(name, " sets members that this Trifid does not have; upgrade the library"));
}

Sink callback_sink(trifid_write_fn write, void *user)
{
    if (write == nullptr) refuse_null("the write function");
    return [write, user](std::string_view bytes) {
        if (!bytes.empty() && write(user, bytes.data(), bytes.size()) != 0)
            throw Error(TRIFID_ERROR_FILE,
                        "the output could not be written; check that its disk has space and its reader is running");
    };
}

} // namespace trifid::api
