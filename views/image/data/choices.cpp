#include "views/image/data/choices.h"

#include <algorithm>

namespace lw::image {
namespace {

/// A stencil's input is a little larger than its output.
bool cover_the_same(const Plane& a, const Plane& b) {
    const auto close = [](int64_t x, int64_t y) { return 4 * std::abs(x - y) <= std::max(x, y); };
    return close(a.width(), b.width()) && close(a.height(), b.height()) && a.width() * a.height() >= 1024;
}

} // namespace

void Choices::set_buffers(const std::vector<NamedArray>& inputs, const std::vector<NamedArray>& outputs) {
    arguments_ = inputs;
    arguments_.insert(arguments_.end(), outputs.begin(), outputs.end());
    input_count_ = inputs.size();
    gather_buffers();
}

void Choices::set_stages(std::vector<std::string> names) {
    stages_ = std::move(names);
    gather_buffers();
}

void Choices::set_stage_values(const std::string& stage, std::vector<NamedArray> values) {
    stage_values_[stage] = std::move(values);
    gather_buffers();
}

void Choices::gather_buffers() {
    const std::vector<std::string> wanted = wanted_stages();
    std::erase_if(stage_values_, [&](const auto& entry) { return std::ranges::count(wanted, entry.first) == 0; });
    buffers_ = arguments_;
    for (const auto& [stage, values] : stage_values_) {
        buffers_.insert(buffers_.end(), values.begin(), values.end());
    }
}

std::string Choices::stage_of(const std::string& name) const {
    for (const std::string& stage : {name, name.substr(0, name.rfind('.'))}) {
        if (std::ranges::count(stages_, stage) > 0) {
            return stage;
        }
    }
    return {};
}

std::vector<std::string> Choices::wanted_stages() const {
    std::vector<std::string> wanted;
    for (const std::string& stage : {stage_of(shown_), comparing_ == false ? "" : stage_of(compared_)}) {
        if (!stage.empty() && std::ranges::count(wanted, stage) == 0) {
            wanted.push_back(stage);
        }
    }
    return wanted;
}

std::string Choices::awaited_stage() const {
    return find(shown_) ? "" : stage_of(shown_);
}

void Choices::show(const std::string& name) {
    shown_ = name;
    gather_buffers();
}

const NamedArray* Choices::find(const std::string& name) const {
    auto found = std::ranges::find(buffers_, name, &NamedArray::name);
    // The name of a Tuple stands for its first value.
    found = found == buffers_.end() ? std::ranges::find(buffers_, name + ".0", &NamedArray::name) : found;
    return found == buffers_.end() ? nullptr : &*found;
}

Plane Choices::plane_of(const NamedArray& buffer) const {
    const auto chosen = slices_.find(buffer.name);
    const Shape& shape = buffer.array->shape();
    return {buffer.array,
            chosen != slices_.end() && suits(chosen->second, shape) ? chosen->second : first_slice(shape)};
}

const NamedArray* Choices::shown() const {
    if (const NamedArray* chosen = find(shown_)) {
        return chosen;
    }
    return buffers_.empty() || !awaited_stage().empty() ? nullptr
                                                        : &buffers_[std::min(input_count_, buffers_.size() - 1)];
}

bool Choices::can_compare_with(const NamedArray& buffer) const {
    return shown() && &buffer != shown() && plane_of(buffer).is_graph() == plane_of(*shown()).is_graph();
}

const NamedArray* Choices::compared() const {
    if (comparing_ == false || !shown()) {
        return nullptr;
    }
    if (const NamedArray* chosen = find(compared_); chosen && can_compare_with(*chosen)) {
        return chosen;
    }
    const auto inputs = std::span(buffers_).first(input_count_);
    const auto alike = std::ranges::find_if(inputs, [&](const NamedArray& input) {
        return shown() >= inputs.data() + inputs.size() && can_compare_with(input) &&
               cover_the_same(plane_of(input), plane_of(*shown()));
    });
    if (alike != inputs.end()) {
        return &*alike;
    }
    const auto any = std::ranges::find_if(buffers_, [&](const NamedArray& other) { return can_compare_with(other); });
    return comparing_ && any != buffers_.end() ? &*any : nullptr;
}

void Choices::compare_with(const std::string& name) {
    compared_ = name;
    comparing_ = true;
    gather_buffers();
}

void Choices::set_slice(const std::string& name, const Slice& slice) {
    const std::vector<Wish> sides = wishes();
    if (sides.size() == 2 && sides[0].plane.slice == sides[1].plane.slice) {
        for (const Wish& side : sides) {
            if (suits(slice, side.plane.array->shape())) {
                slices_[side.name] = slice;
            }
        }
    }
    slices_[name] = slice;
}

std::vector<Wish> Choices::wishes() const {
    std::vector<Wish> all;
    for (const NamedArray* buffer : {compared(), shown()}) {
        if (buffer) {
            const auto levels = levels_.find(buffer->name);
            all.push_back({buffer->name, plane_of(*buffer), levels == levels_.end() ? LevelChoice() : levels->second});
        }
    }
    return all;
}

} // namespace lw::image
