// What the test programs share: reference data, scratch files, and assertions about errors.
#include "tests/support/testing.hpp"

#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace support {
namespace {

void set_variable(const char *name, const char *value)
{
    if (value != nullptr)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

} // namespace

std::string data_file(const std::string &name)
{
    const char *folder = std::getenv("TRIFID_TEST_DATA");
    return std::filesystem::absolute(folder != nullptr ? folder : "../shared/data") / name;
}

bool has_data()
{
    return std::filesystem::exists(data_file("spectra/cases.json"));
}

int case_count(int usual)
{
    const char *wanted = std::getenv("TRIFID_TEST_SEEDS");
    return wanted != nullptr ? std::stoi(wanted) : usual;
}

std::string read_file(const std::string &path)
{
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

std::vector<std::vector<double>> number_rows(const std::string &text)
{
    std::vector<std::vector<double>> rows;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::ranges::replace(line, ',', ' ');
        std::istringstream words(line);
        std::vector<double> row(std::istream_iterator<double>(words), {});
        if (!row.empty()) rows.push_back(std::move(row));
    }
    return rows;
}

std::vector<double> column_of(const std::vector<std::vector<double>> &rows, std::size_t column)
{
    std::vector<double> values(rows.size());
    std::ranges::transform(rows, values.begin(), [&](const auto &row) { return row.at(column); });
    return values;
}

Scratch::Scratch()
{
    std::string name = std::filesystem::temp_directory_path() / "trifid-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    folder_ = name;
}

Scratch::~Scratch()
{
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string &name, const std::string &contents) const
{
    std::ofstream(path(name), std::ios::binary) << contents;
    return path(name);
}

std::vector<std::string> Scratch::names() const
{
    std::vector<std::string> found;
    for (const auto &entry : std::filesystem::directory_iterator(folder_)) found.push_back(entry.path().filename());
    std::ranges::sort(found);
    return found;
}

Variable::Variable(const char *name, const char *value) : name_(name)
{
    if (const char *before = std::getenv(name)) before_ = before;
    set_variable(name, value);
}

Variable::~Variable()
{
    set_variable(name_, before_ ? before_->c_str() : nullptr);
}

testing::AssertionResult mentions(const std::string &text, std::initializer_list<std::string> phrases)
{
    for (const std::string &phrase : phrases)
        if (text.find(phrase) == std::string::npos)
            return testing::AssertionFailure() << "no \"" << phrase << "\" in: " << text.substr(0, 2000);
    return testing::AssertionSuccess();
}

std::string all_of(const std::vector<std::string> &messages)
{
    std::string text;
    for (const std::string &message : messages) text += message + "\n";
    return text;
}

std::size_t heap_bytes()
{
    if (__sanitizer_get_current_allocated_bytes != nullptr) return __sanitizer_get_current_allocated_bytes();
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

} // namespace support
