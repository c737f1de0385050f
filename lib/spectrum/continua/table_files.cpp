// Reads HITRAN's files of collision-induced absorption and of cross-sections.
#include "spectrum/continua/table_files.hpp"

#include <utility>

#include "io/numbers.hpp"
#include "io/text_file.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_table_bytes = 2'000'000'000, value_width = 10;
constexpr double torrs = 760;

std::vector<double> numbers_among(std::string_view words)
{
    std::vector<double> numbers;
    for (const std::string &word : split_words(words, " \t,;")) numbers.push_back(parse_number(word));
    return numbers;
}

class BlockReader {
public:
    explicit BlockReader(const FileRef &file)
        : name_(file.name()), contents_(read_text(file, most_table_bytes)), rest_(contents_)
    {
    }

    std::vector<TableBlock> read()
    {
        std::vector<TableBlock> blocks;
        for (std::string_view line; !(line = next()).empty();) {
            const std::vector<std::string> words = split_words(line, " \t,;");
            const std::vector<double> header = header_of(line, words);
            if (!header.empty()) {
                blocks.push_back(read_block(words[0], header));
            } else if (!blocks.empty() || words.empty() || is_number(words[0])) {
                const std::vector<double> numbers = numbers_among(line);
                if (blocks.empty() || std::ranges::count(numbers, 0.0) != std::ssize(numbers))
                    refuse("this is not a block's header, of a formula, two wavenumbers, a count and a temperature");
            }
        }
        if (blocks.empty()) refuse("there is no block of collision-induced absorption or of cross-sections");
        return blocks;
    }

private:
    [[noreturn]] void refuse(const std::string &problem) const
    {
        throw Error(TRIFID_ERROR_FORMAT,
                    text(name_, ":", line_, ": ", problem, "; give a whole .cia or .xsc file, as HITRAN serves it"));
    }

    std::string_view next()
    {
        while (!rest_.empty()) {
            line_++;
            if (const std::string_view line = take_line(rest_); is_record(line)) return line;
        }
        return {};
    }

    /// The first and last wavenumbers, the count, the temperature and the next number, or nothing. They are between
    /// blanks, or else fill their fields.
    static std::vector<double> header_of(std::string_view line, const std::vector<std::string> &words)
    {
        const auto is_sound = [](const std::vector<double> &found) {
            return found[0] >= 0 && found[1] > found[0] && found[2] >= 2 && found[2] == std::floor(found[2]) &&
                   found[3] > 0 && found[4] >= 0;
        };
        if (words.empty() || !is_letter(words[0][0])) return {};
        std::vector<double> found;
        for (std::size_t k = 1; k <= 5; k++) found.push_back(k < words.size() ? parse_number(words[k]) : NAN);
        if (is_sound(found)) return found;
        found.clear();
        const bool is_pair = words[0].find('-') != std::string::npos;
        for (std::size_t at = 20; const std::size_t width : {10, 10, 7, 7, is_pair ? 10 : 6})
            found.push_back(parse_number(line.substr(std::min(std::exchange(at, at + width), line.size()), width)));
        return is_sound(found) ? found : std::vector<double>();
    }

    TableBlock read_block(const std::string &formula, const std::vector<double> &header)
    {
        constexpr double greatest_coefficient = 1e-30; // which stands where a cross-section has its pressure
        const bool is_pair = header[4] < greatest_coefficient && split_words(formula, "-").size() == 2;
        TableBlock block = {is_pair ? split_words(formula, "-") : std::vector{formula},
                            header[3],
                            is_pair ? 0 : header[4] / torrs,
                            {},
                            {}};
        while (static_cast<double>(block.values.size()) < header[2]) {
            const std::string_view line = next();
            if (line.empty())
                refuse(text("the block ends after ", block.values.size(), " of its ", header[2], " values"));
            std::vector<double> numbers = numbers_among(line);
            const auto has_fault = [&] {
                return std::ranges::any_of(numbers, [](double one) { return std::isnan(one); });
            };
            if (!is_pair && has_fault()) { // a minus sign takes the place of a blank
                numbers.clear();
                for (std::size_t at = 0; at + value_width <= line.size(); at += value_width)
                    numbers.push_back(parse_number(line.substr(at, value_width)));
            }
            if (has_fault() || numbers.size() < (is_pair ? 2U : 1U))
                refuse(text("this is not a row of numbers, and the block has ", block.values.size(), " of its ",
                            header[2], " values"));
            if (is_pair && !block.wavenumbers.empty() && numbers[0] < block.wavenumbers.back())
                refuse("the wavenumbers do not ascend");
            if (is_pair) block.wavenumbers.push_back(numbers[0]);
            for (const double value : std::span(numbers).subspan(is_pair ? 1 : 0, is_pair ? 1 : numbers.size()))
                block.values.push_back(std::max(value, 0.0));
        }
        block.values.resize(static_cast<std::size_t>(header[2]));
        for (std::size_t k = 0; !is_pair && k < block.values.size(); k++)
            block.wavenumbers.push_back(std::lerp(header[0], header[1], static_cast<double>(k) / (header[2] - 1)));
        return block;
    }

    std::string name_, contents_;
    std::string_view rest_;
    std::size_t line_ = 0;
};

} // namespace

std::vector<TableBlock> read_blocks(const std::string &path)
{
    return BlockReader({path}).read();
}

} // namespace trifid
