#pragma once

#include "engine/live/results.h"
#include "views/image/data/picture.h"

#include <map>

namespace lw::image {

/// What the user chose to look at. It goes by name, so it outlasts edits; what no longer exists gives way to a default.
class Choices {
public:
    void set_buffers(const std::vector<NamedArray>& inputs, const std::vector<NamedArray>& outputs);
    /// The Funcs that can be shown once their values are given.
    void set_stages(std::vector<std::string> names);
    const std::vector<std::string>& stages() const { return stages_; }
    /// Those that are chosen for either side. The one on show comes first.
    std::vector<std::string> wanted_stages() const;
    /// They are dropped when the stage is no longer wanted.
    void set_stage_values(const std::string& stage, std::vector<NamedArray> values);
    /// The stage that is to be shown, if it has no values. Else empty.
    std::string awaited_stage() const;
    /// The stage that a name is, or is a value of. Else empty.
    std::string stage_of(const std::string& name) const;

    /// The inputs, the outputs, and then the values of stages.
    const std::vector<NamedArray>& buffers() const { return buffers_; }
    size_t input_count() const { return input_count_; }
    /// Of inputs and outputs.
    size_t argument_count() const { return arguments_.size(); }

    /// The first output, unless another buffer was chosen. Null if there is none, or a stage is awaited.
    const NamedArray* shown() const;
    void show(const std::string& name);

    /// What is left of the divider: at first, an input of about the same size. Null if there is no divider.
    const NamedArray* compared() const;
    /// Graphs compare with graphs, and pictures with pictures.
    bool can_compare_with(const NamedArray& buffer) const;
    void compare_with(const std::string& name);
    void set_comparing(bool comparing) { comparing_ = comparing; }

    /// The buffer on the other side follows, if it showed the same slice.
    void set_slice(const std::string& name, const Slice& slice);
    void set_levels(const std::string& name, const LevelChoice& choice) { levels_[name] = choice; }

    /// From left to right.
    std::vector<Wish> wishes() const;

private:
    void gather_buffers();
    const NamedArray* find(const std::string& name) const;
    Plane plane_of(const NamedArray& buffer) const;

    std::vector<NamedArray> arguments_;
    std::vector<std::string> stages_;
    std::map<std::string, std::vector<NamedArray>> stage_values_;
    std::vector<NamedArray> buffers_;
    size_t input_count_ = 0;
    std::string shown_;
    std::string compared_;
    std::optional<bool> comparing_;
    std::map<std::string, Slice> slices_;
    std::map<std::string, LevelChoice> levels_;
};

} // namespace lw::image
