// A user's kernel, compiled for a device, and the check of its arguments against its signature.
#include "array/user_kernel.hpp"

#include <bit>
#include <fstream>

#include "array/arithmetic.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_source_bytes = std::size_t{1} << 20;
constexpr std::size_t most_parameters = 128; // of 8 bytes, in the 1024 that every OpenCL device allows

Signature choose_kernel(const std::vector<Signature> &found, const std::string &file, const std::string &name)
{
    std::vector<std::string> names;
    for (const Signature &kernel : found)
        if (std::ranges::find(names, kernel.name) == names.end()) names.push_back(kernel.name);
    if (found.empty())
        throw Error(TRIFID_ERROR_SOURCE, text(file, " has no kernel; begin one with TF_KERNEL(name, ...)"));
    if (name.empty() && names.size() > 1)
        throw Error(TRIFID_ERROR_ARGUMENT, text(file, " has several kernels; name one of ", joined(names, ", ")));
    const Signature *chosen = nullptr;
    for (const Signature &kernel : found) {
        if (!name.empty() && kernel.name != name) continue;
        if (chosen != nullptr) // as under #if, where there is no telling which the compiler takes
            throw Error(TRIFID_ERROR_SOURCE, text(file, ":", kernel.line, ": kernel ", kernel.name, " is also on line ",
                                                  chosen->line, "; write it once"));
        chosen = &kernel;
    }
    if (chosen == nullptr)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text(file, " has no kernel '", printable(name), "'; name one of ", joined(names, ", ")));
    return *chosen;
}

ProgramSource read_kernel(std::string source, const std::string &file, const std::string &name, Precision precision)
{
    if (source.size() > most_source_bytes)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text(file, " is longer than 1 MiB, which no kernel's source may be; split it"));
    if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
    if (source.find('\0') != std::string::npos)
        throw Error(TRIFID_ERROR_SOURCE,
                    text(file, " has zero bytes, so it is not text or is UTF-16; save it as UTF-8"));
    for (std::size_t at = 0; at < source.size(); at++) // compilers count a lone carriage return as a line's end
        if (source[at] == '\r' && source[at + 1] != '\n') source[at] = '\n';
    Signature kernel = choose_kernel(find_kernels(source, file), file, name);
    const std::string place = text(file, ":", kernel.line, ": ");
    if (kernel.parameters.size() > most_parameters)
        throw Error(TRIFID_ERROR_SOURCE,
                    text(place, "a kernel has at most ", most_parameters, " parameters; put some in an array"));
    for (const Parameter &parameter : kernel.parameters) {
        const trifid_type type = declared_type(parameter.type, precision);
        if (type == TRIFID_TYPE_AUTO || (is_complex(type) && !parameter.is_buffer()))
            throw Error(TRIFID_ERROR_SOURCE,
                        text(place, parameter.name, " is ", parameter.type,
                             ", which cannot be passed; use real, float, double, tf_index, tf_uint64, a signed or "
                             "unsigned char, short or int, or a buffer of those or of tf_complex"));
    }
    return {std::move(source), std::move(kernel), precision};
}

/// A number as the bytes of a parameter, at the start of a word.
tf_index bits_of(const Value &value, trifid_type type)
{
    if (is_real(type)) return value.operand({}, type).bits;
    tf_index bits = value.integer.value_or(0);
    if (std::endian::native == std::endian::big) bits <<= 64 - 8 * element_bytes(type);
    return bits;
}

} // namespace

Compiled::Compiled(std::shared_ptr<Device> device, const ProgramSource &source) : device_(std::move(device))
{
    const auto lock = device_->lock();
    program_ = device_->queue().compile(source);
}

Compiled::~Compiled()
{
    const auto lock = device_->lock();
    program_.reset();
}

trifid_type declared_type(const std::string &type, Precision precision)
{
    static const std::map<std::string, trifid_type> fixed = {
        {"float", TRIFID_TYPE_FLOAT32},       {"double", TRIFID_TYPE_FLOAT64},  {"signed char", TRIFID_TYPE_INT8},
        {"unsigned char", TRIFID_TYPE_UINT8}, {"short", TRIFID_TYPE_INT16},     {"unsigned short", TRIFID_TYPE_UINT16},
        {"int", TRIFID_TYPE_INT32},           {"unsigned", TRIFID_TYPE_UINT32}, {"unsigned int", TRIFID_TYPE_UINT32},
        {"tf_index", TRIFID_TYPE_INT64},      {"tf_uint64", TRIFID_TYPE_UINT64}};
    const trifid_type real = precision == Precision::float32 ? TRIFID_TYPE_FLOAT32 : TRIFID_TYPE_FLOAT64;
    if (type == "real") return real;
    if (type == "tf_complex") return complex_type_for(real);
    const auto found = fixed.find(type);
    return found != fixed.end() ? found->second : TRIFID_TYPE_AUTO;
}

std::string read_source(const std::string &path)
{
    std::ifstream file(path, std::ios::binary);
    std::string source(most_source_bytes + 1, '\0');
    if (file.is_open()) file.read(source.data(), std::ssize(source));
    if (!file.is_open() || file.bad())
        throw Error(TRIFID_ERROR_FILE,
                    text("cannot read ", printable(path), ": ", std::strerror(errno), "; check the path"));
    source.resize(file.gcount());
    return source;
}

UserKernel::UserKernel(const std::shared_ptr<Device> &device, const std::string &source, const std::string &file,
                       const std::string &name, trifid_type real)
    : precision_(precision_for(real, *device)), compiled_(device, read_kernel(source, file, name, precision_))
{
}

void UserKernel::check_argument(std::size_t at, std::span<const Value> values) const
{
    const Parameter &parameter = signature().parameters[at];
    const Value &value = values[at];
    const trifid_type type = type_of(parameter);
    const std::string name = text("argument ", parameter.name, " of kernel ", signature().name);
    const auto refuse = [&](const std::string &problem) {
        return Error(TRIFID_ERROR_ARGUMENT, text(name, " ", problem));
    };
    if (!value.array) {
        if (parameter.is_buffer()) throw refuse(text("is a number; give it an array of ", type_name(type)));
        if (is_integer(type) && !value.integer)
            throw refuse(text("is a real number; give it an integer, since it is ", parameter.type));
        if (is_integer(type)) check_fits(value.integer.value_or(0), type, name);
        return;
    }
    if (!parameter.is_buffer()) throw refuse(text("is an array; give it a number, since it is ", parameter.type));
    check_device(*value.array, compiled_.device(), name);
    if (value.array->type() != type)
        throw refuse(text("is an array of ", type_name(value.array->type()), "; convert it to ", type_name(type),
                          ", since its elements are ", parameter.type));
    if (!parameter.is_written()) return;
    if (!value.array->is_whole())
        throw refuse("is written, and is a slice or transposed; give a whole array, and assign that to the view");
    for (std::size_t other = 0; other < values.size(); other++) {
        const std::optional<Array> &array = values[other].array;
        const Parameter &twin = signature().parameters[other];
        if (other != at && array && array->is_whole() && array->shares_memory_with(*value.array) &&
            (parameter.role != Parameter::Role::inout || twin.role != Parameter::Role::inout))
            throw refuse(text("is the same array as ", twin.name, "; give two arrays, or declare both TF_INOUT"));
    }
}

std::optional<Report> UserKernel::launch(const Groups &groups, int items, std::span<const Value> given,
                                         bool timed) const
{
    const double total = static_cast<double>(groups.x) * static_cast<double>(groups.y) * static_cast<double>(groups.z);
    if (std::min({groups.x, groups.y, groups.z}) < 1 || total > 0x1p48 || items < 1)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("kernel ", signature().name, " is launched with ", tuple_text({groups.x, groups.y, groups.z}),
                         " groups of ", items,
                         " threads; each must be at least 1, and the groups at most 2^48 in all"));
    std::vector<std::string> names;
    for (const Parameter &parameter : signature().parameters) names.push_back(parameter.name);
    std::vector<Value> values = in_order(given, names, "kernel " + signature().name);
    for (std::size_t at = 0; at < values.size(); at++) check_argument(at, values);

    std::vector<tf_index> numbers(values.size());
    std::vector<Argument> arguments;
    for (std::size_t at = 0; at < values.size(); at++) {
        const trifid_type type = type_of(signature().parameters[at]);
        if (std::optional<Array> &array = values[at].array) {
            arguments.push_back({&array.emplace(whole(*array)).memory()});
        } else {
            numbers[at] = bits_of(values[at], type);
            arguments.push_back({nullptr, &numbers[at], element_bytes(type)});
        }
    }
    Device &device = compiled_.device();
    const auto lock = device.lock();
    const Launch launch = {{}, precision_, {groups.x, groups.y, groups.z}, items, arguments, &compiled_.program()};
    if (!timed) {
        device.launch(launch);
        return std::nullopt;
    }
    Stopwatch watch(device);
    watch.note_method(signature().name.c_str());
    watch.note_precision(precision_);
    watch.stage(signature().name.c_str());
    device.launch(launch);
    return watch.finish();
}

} // namespace trifid
