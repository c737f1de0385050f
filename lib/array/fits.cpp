// Moves arrays from and to FITS files.
#include "array/fits.hpp"

#include <bit>

#include "runtime/text.hpp"
#include "runtime/version.hpp"

namespace trifid {

trifid_type natural_type(const FitsImage &image)
{
    return image.is_wide() ? TRIFID_TYPE_FLOAT64 : TRIFID_TYPE_FLOAT32;
}

Array load_fits(std::shared_ptr<Device> device, const FitsImage &image, trifid_type type)
{
    if (type == TRIFID_TYPE_AUTO) type = natural_type(image);
    if (!is_real(type))
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("an image cannot be read as ", type_name(type), "; use float32 or float64"));
    Array array(std::move(device), type, image.shape());
    const auto read_into = [&](const Array &host) {
        image.read(0, element_count(image.shape()), host.view().data, element_bytes(type));
        return host.view();
    };
    if (array.view().data != nullptr)
        read_into(array);
    else
        array.upload(read_into(Array(type, image.shape())));
    return array;
}

std::vector<double> sample_of(const FitsImage &image)
{
    constexpr std::int64_t runs = 31;
    const std::int64_t count = element_count(image.shape()), length = std::min<std::int64_t>(count, 32);
    std::vector<double> sample(runs * length);
    for (std::int64_t run = 0; run < runs; run++)
        image.read((count - length) * run / (runs - 1), length, &sample[run * length], sizeof(double));
    return sample;
}

FitsWriter::FitsWriter(const PlacedSink &sink, const FitsHeader &header, const Shape &shape, trifid_type type,
                       std::vector<std::string> history)
    : sink_(sink), type_(type), swapped_(std::size_t{1} << 18) // it stays in a core's cache
{
    history.insert(history.begin(), std::string("Written by Trifid ") + library_version);
    const std::string bytes = image_header_bytes(header, shape, element_bytes(type), history);
    start_ = bytes.size();
    end_ = start_ + element_count(shape) * element_bytes(type);
    sink_(0, bytes);
}

void FitsWriter::write(std::int64_t first, std::int64_t count, const std::byte *from, trifid_type from_type)
{
    const std::size_t bytes = element_bytes(type_);
    const auto most = static_cast<std::int64_t>(swapped_.size() / bytes);
    for (std::int64_t done = 0; done < count; done += most) {
        const Shape part = {std::min(most, count - done)};
        View big_endian = dense_view(swapped_.data(), type_, part);
        big_endian.swapped = std::endian::native != std::endian::big;
        copy(dense_view(from + done * element_bytes(from_type), from_type, part), big_endian);
        sink_(start_ + (first + done) * bytes, {swapped_.data(), part[0] * bytes});
    }
}

void FitsWriter::finish()
{
    sink_(end_, std::string((fits_block - end_ % fits_block) % fits_block, '\0'));
}

void save_fits(const Array &array, const std::string &path, const FitsHeader &header,
               const std::vector<std::string> &history)
{
    check_fits_output(path);
    const auto save = [&](const View &host) {
        save_file_in_parts(path, [&](const PlacedSink &sink) {
            FitsWriter writer(sink, header, host.shape, real_type_for(host.type), history);
            writer.write(0, element_count(host.shape), host.data, host.type);
            writer.finish();
        });
    };
    if (array.view().data != nullptr && array.is_whole())
        save(array.view());
    else
        save(array.on_host().view());
}

} // namespace trifid
