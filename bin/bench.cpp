#include "bin/command.hpp"
namespace cli { void add_bench(Command &) {} }
