// What the test programs share: reference data, scratch files, and assertions about errors.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>

namespace support {

/// A file under TRIFID_TEST_DATA.
std::string data_file(const std::string &name);
bool has_data();

#define SKIP_WITHOUT_DATA() \
    if (!support::has_data()) GTEST_SKIP() << "no reference data; set TRIFID_TEST_DATA to its folder"

/// How many cases to run: what TRIFID_TEST_SEEDS says, or else `usual`.
int case_count(int usual);

std::string read_file(const std::string &path);
/// The rows of numbers in a text, less its comments.
std::vector<std::vector<double>> number_rows(const std::string &text);
std::vector<double> column_of(const std::vector<std::vector<double>> &rows, std::size_t column);

/// A new folder, removed with its contents at the end of the scope.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch &) = delete;
    Scratch &operator=(const Scratch &) = delete;
    ~Scratch();

    [[nodiscard]] std::string path(const std::string &name = "") const { return folder_ / name; }
    /// Returns the path.
    std::string write(const std::string &name, const std::string &contents) const; // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] std::vector<std::string> names() const;

private:
    std::filesystem::path folder_;
};

/// Sets an environment variable for a scope, or unsets it if the value is null.
class Variable {
public:
    Variable(const char *name, const char *value);
    Variable(const Variable &) = delete;
    Variable &operator=(const Variable &) = delete;
    ~Variable();

private:
    const char *name_;
    std::optional<std::string> before_;
};

testing::AssertionResult mentions(const std::string &text, std::initializer_list<std::string> phrases);
std::string all_of(const std::vector<std::string> &messages);

/// That `work` throws an Error with this code, whose message has every phrase.
template <class Error, class Code, class Work>
testing::AssertionResult throws(Code code, std::initializer_list<std::string> phrases, const Work &work)
{
    try {
        work();
    } catch (const Error &error) {
        if (error.code() != code) return testing::AssertionFailure() << "code " << error.code() << ": " << error.what();
        return mentions(error.what(), phrases);
    }
    return testing::AssertionFailure() << "there was no error";
}

/// Memory that the process has allocated and not freed.
std::size_t heap_bytes();

} // namespace support

#define EXPECT_ERROR(statement, code, ...) \
    EXPECT_TRUE(support::throws<trifid::Error>(code, {__VA_ARGS__}, [&] { static_cast<void>(statement); }))
