// Cuts and folds the words of a command line.
#include <cctype>

#include "bin/command.hpp"

namespace cli {

std::vector<std::string> split(const std::string &word, char separator)
{
    std::vector<std::string> parts(1);
    for (const char letter : word) {
        if (letter == separator)
            parts.emplace_back();
        else
            parts.back() += letter;
    }
    return parts;
}

std::string lower_case(std::string word)
{
    for (char &letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return word;
}

} // namespace cli
