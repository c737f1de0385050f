// Reads a one-line formula, and writes it out in the dialect, on dual numbers.
#include "array/expression.hpp"

#include <charconv>
#include <cmath>
#include <numbers>
#include <optional>

#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_letters = 8192, most_variables = 64;
constexpr int deepest = 100;

struct Function {
    std::string_view name, in_dialect;
    std::size_t arguments;
};

constexpr Function functions[] = {
    {"abs", "abs", 1},     {"acos", "acos", 1},   {"asin", "asin", 1}, {"atan", "atan", 1},   {"atan2", "atan2", 2},
    {"cos", "cos", 1},     {"cosh", "cosh", 1},   {"erf", "erf", 1},   {"exp", "exp", 1},     {"expm1", "expm1", 1},
    {"floor", "floor", 1}, {"hypot", "hypot", 2}, {"log", "log", 1},   {"log10", "log10", 1}, {"log1p", "log1p", 1},
    {"max", "maximum", 2}, {"min", "minimum", 2}, {"pow", "pow", 2},   {"sin", "sin", 1},     {"sinh", "sinh", 1},
    {"sqrt", "sqrt", 1},   {"tan", "tan", 1},     {"tanh", "tanh", 1}, {"where", "select", 3}};

/// A number, which is combined with others in float64 on the host, or the name of a tf_dual.
struct Term {
    std::optional<double> number;
    std::string name = {};

    [[nodiscard]] std::string code(Expression &of) const
    {
        if (!number) return name;
        of.numbers.push_back(*number);
        char digits[32];
        const std::string hex(digits,
                              std::to_chars(digits, std::end(digits), std::abs(*number), std::chars_format::hex).ptr);
        const std::string size = std::isnan(*number)   ? "TF_NAN"
                                 : std::isinf(*number) ? "TF_INFINITY"
                                                       : "TF_R(0x" + hex + ")";
        return text("tf_dual_constant(", std::signbit(*number) ? "-" : "", size, ")");
    }
};

bool is_letter(char letter)
{
    return letter == '_' || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

/// Python's precedence: comparisons, then + and -, then * and /, then signs, then powers.
class Reader {
public:
    explicit Reader(const std::string &formula) : text_(formula)
    {
        if (text_.size() > most_letters)
            throw Error(TRIFID_ERROR_ARGUMENT,
                        text("the formula is longer than ", most_letters, " characters; write a kernel"));
        read_.result = comparison().code(read_);
        if (peek() != '\0') refuse("an operator is expected; use +, -, *, /, ** or a comparison");
        if (read_.variables.empty()) refuse("it has no variable; name one, such as x");
    }

    [[nodiscard]] const Expression &expression() const { return read_; }

private:
    [[noreturn]] void refuse(const std::string &problem) const
    {
        throw Error(TRIFID_ERROR_SOURCE,
                    text("in the formula '", printable(text_), "', at column ", at_ + 1, ": ", problem));
    }

    char peek()
    {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return text_[at_];
    }

    bool take(std::string_view symbol)
    {
        peek();
        const bool there = std::string_view(text_).substr(at_).starts_with(symbol);
        if (there) at_ += symbol.size();
        return there;
    }

    Term step(const std::string &code)
    {
        const std::string name = text("t", steps_++);
        read_.steps += text("    const tf_dual ", name, " = ", code, ";\n");
        return {{}, name};
    }

    template <class Fold> Term binary(const char *name, const Term &a, const Term &b, Fold fold)
    {
        if (a.number && b.number) return {fold(*a.number, *b.number)};
        return step(text("tf_dual_", name, "(", a.code(read_), ", ", b.code(read_), ")"));
    }

    Term comparison()
    {
        Term left = sum();
        for (const char *symbol : {"<=", ">=", "==", "!=", "<", ">"}) {
            if (!take(symbol)) continue;
            const Term right = sum();
            return step(text("tf_dual_constant(", left.code(read_), ".value ", symbol, " ", right.code(read_),
                             ".value ? tf_splat(1) : tf_splat(0))"));
        }
        return left;
    }

    Term sum()
    {
        for (Term total = product();;) {
            if (take("+"))
                total = binary("add", total, product(), std::plus());
            else if (take("-"))
                total = binary("subtract", total, product(), std::minus());
            else
                return total;
        }
    }

    Term product()
    {
        for (Term total = signed_power();;) {
            if (take("*"))
                total = binary("multiply", total, signed_power(), std::multiplies());
            else if (take("/"))
                total = binary("divide", total, signed_power(), std::divides());
            else
                return total;
        }
    }

    Term signed_power()
    {
        if (++depth_ > deepest) refuse(text("it is nested more than ", deepest, " deep; write a kernel"));
        Term term;
        if (take("-")) {
            term = signed_power();
            term = term.number ? Term{-*term.number} : step("tf_dual_negate(" + term.name + ")");
        } else if (take("+")) {
            term = signed_power();
        } else {
            term = atom();
            if (take("**") || take("^")) term = power(term, signed_power());
        }
        depth_--;
        return term;
    }

    /// Small whole powers are products, which are faster than pow.
    Term power(const Term &base, const Term &exponent)
    {
        const double count = exponent.number && !base.number ? *exponent.number : 0;
        if (count == 1) return base;
        if (count == 0.5) return step("tf_dual_sqrt(" + base.name + ")");
        if (count == 0 || std::abs(count) > 8 || count != std::floor(count))
            return binary("pow", base, exponent, [](double a, double b) { return std::pow(a, b); });
        if (count < 0) return power(binary("divide", {1.0}, base, std::divides()), {-count});
        if (std::fmod(count, 2) == 1) return binary("multiply", power(base, {count - 1}), base, std::multiplies());
        const Term root = power(base, {count / 2});
        return binary("multiply", root, root, std::multiplies());
    }

    Term atom()
    {
        if (take("(")) {
            Term inside = comparison();
            if (!take(")")) refuse("a ) or an operator is expected; close the bracket");
            return inside;
        }
        if (is_letter(peek())) return named();
        double number = 0;
        const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), number);
        if (error == std::errc::result_out_of_range) refuse("the number is beyond float64; use a nearer one");
        if (error != std::errc() || !(is_digit(peek()) || peek() == '.'))
            refuse("a number, a name or ( is expected; add one");
        at_ = end - text_.data();
        return {number};
    }

    Term named()
    {
        const std::size_t start = at_;
        while (is_letter(text_[at_]) || is_digit(text_[at_])) at_++;
        const std::string name = text_.substr(start, at_ - start);
        if (take("(")) return call(name, start);
        if (name == "pi") return {std::numbers::pi};
        if (name == "nan") return {NAN};
        if (name == "inf") return {HUGE_VAL};
        std::vector<std::string> &variables = read_.variables;
        const std::size_t index = std::ranges::find(variables, name) - variables.begin();
        if (index == most_variables) refuse(text("it has more than ", most_variables, " variables; write a kernel"));
        if (index == variables.size()) variables.push_back(name);
        return {{}, text("v", index)};
    }

    Term call(const std::string &name, std::size_t start)
    {
        const auto *function = std::ranges::find(functions, name, &Function::name);
        if (function == std::end(functions)) {
            std::string known;
            for (const Function &each : functions) known += text(" ", each.name);
            at_ = start;
            refuse(text("there is no function ", name, "; use one of:", known));
        }
        std::vector<std::string> arguments;
        do arguments.push_back(comparison().code(read_));
        while (take(","));
        if (!take(")")) refuse("a ), a comma or an operator is expected; close the bracket");
        if (arguments.size() != function->arguments) {
            at_ = start;
            refuse(text(name, " is given ", arguments.size(), " arguments; give it ", function->arguments));
        }
        if (name == "where") arguments[0] += ".value != 0";
        return step(text("tf_dual_", function->in_dialect, "(", joined(arguments, ", "), ")"));
    }

    const std::string &text_;
    std::size_t at_ = 0;
    int depth_ = 0, steps_ = 0;
    Expression read_;
};

} // namespace

Expression read_expression(const std::string &formula)
{
    return Reader(formula).expression();
}

} // namespace trifid
