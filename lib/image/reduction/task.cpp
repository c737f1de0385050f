// What one reduction makes of its images, and where the planes that it makes go.
#include "image/reduction/task.hpp"

#include "runtime/text.hpp"

namespace trifid::reduction {

Task::Task(std::vector<InputImage> images, const char *its_name, bool keeps_errors, bool keeps_flags)
    : name(its_name), inputs(std::move(images)), shape(inputs[0].shape), header(inputs[0].header), type(inputs[0].type)
{
    for (const InputImage &image : inputs) {
        type = std::max(type, image.type);
        flags_type = std::max(flags_type, image.flags_type);
    }
    if (keeps_errors && inputs[0].has_errors) offer(Plane::error);
    if (keeps_flags && flags_type != TRIFID_TYPE_AUTO) offer(Plane::flags);
}

trifid_type Task::type_of(Plane plane) const
{
    return plane == Plane::flags ? flags_type : plane == Plane::image && makes_labels ? TRIFID_TYPE_INT32 : type;
}

void Task::offer(Plane plane, bool is_usual)
{
    offered.push_back(plane);
    if (is_usual) planes.push_back(plane);
}

void Task::outdate_beam()
{
    Beams beams = beam_in(header);
    beams.is_gaussian = false;
    if (!beams.each.empty()) put_beams(header.cards, beams);
}

Outputs::Outputs(const Task &task, const Workspace &work, Write write, Preview *preview)
    : task_(task), work_(work), size_(size_of(task.shape)), write_(std::move(write)), preview_(preview)
{
}

bool Outputs::wants(Plane plane) const
{
    return plane == Plane::image || std::ranges::count(task_.planes, plane) > 0;
}

trifid_type Outputs::working_type(Plane plane) const
{
    return plane == Plane::flags           ? TRIFID_TYPE_UINT64
           : is_real(task_.type_of(plane)) ? work_.precision
                                           : TRIFID_TYPE_INT32;
}

const Array &Outputs::whole_plane(Plane plane)
{
    if (!kept_.contains(plane)) kept_.emplace(plane, work_.make(size_, working_type(plane)));
    return kept_.at(plane);
}

Array Outputs::room(Plane plane, const Region &region)
{
    if (!wants(plane)) return work_.spare;
    return write_ ? work_.make(region.size, working_type(plane)) : part_of(whole_plane(plane), region);
}

void Outputs::put(Plane plane, const Region &region, const Array &pixels)
{
    if (!wants(plane)) return;
    if (!write_ && !kept_.contains(plane) && region.size == size_ && pixels.is_whole()) kept_.emplace(plane, pixels);
    if (!write_ && !pixels.shares_memory_with(whole_plane(plane))) assign(part_of(whole_plane(plane), region), pixels);
    const bool is_shown = preview_ != nullptr && plane == Plane::image;
    if (!write_ && !is_shown) return;
    const Array typed = plane == Plane::flags ? converted(pixels, task_.flags_type) : pixels;
    const bool is_ready = typed.view().data != nullptr && is_dense(typed.view(), typed.type());
    if (!is_ready) work_.watch.download();
    const Array host = is_ready ? typed : typed.on_host();
    work_.watch.stage("write");
    for_each_run(region, size_, [&](std::int64_t first, std::int64_t at, std::int64_t count) {
        const std::byte *run = host.view().data + at * element_bytes(host.type());
        if (write_) write_(plane, first, count, run, host.type());
        if (!is_shown) return;
        std::vector<double> shown = as_doubles(dense_view(run, host.type(), {count}));
        for (double &value : shown) value = task_.makes_labels ? std::min(value, 1.0) : value;
        preview_->add(Preview::Side::after, first, count, std::as_bytes(std::span(shown)).data(), TRIFID_TYPE_FLOAT64);
    });
}

void Outputs::put_companions(const Region &region, const Patch &patch, const Region &in_patch)
{
    if (patch.errors) put(Plane::error, region, part_of(*patch.errors, in_patch));
    if (patch.flags) put(Plane::flags, region, part_of(*patch.flags, in_patch));
}

Array Outputs::kept(Plane plane) const
{
    const Array &made = kept_.at(plane);
    const trifid_type type = task_.type_of(plane);
    return (made.type() == type ? made : converted(made, type)).viewed_as(dense_view(nullptr, type, task_.shape));
}

void check_is_cube(const InputImage &image)
{
    require(
        image.size[2] == 1 || std::count(image.shape.begin(), image.shape.end() - 2, image.size[2]) == 1,
        text(image.label, " is ", shape_text(image.shape), ", and this works along three axes; take one cube of it"));
}

} // namespace trifid::reduction
