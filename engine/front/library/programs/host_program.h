#pragma once

#include "engine/front/front.h"
#include "engine/front/library/interface/host_buffer.h"
#include "engine/front/library/programs/needs.h"

namespace lw::front {

class Builder;
struct Call;

/// Thrown to stop the host code at the pipeline that was asked for.
struct PipelineReached : std::exception {};

/// What a `compile_to_*` says of the function.
struct CompiledSignature {
    std::string name;
    std::vector<std::string> inputs;
    /// Of their list.
    Span span;
};

/// The course of host code from one pipeline to the next. All of them are built in one Pipeline, and at the chosen one
/// what only the others use is set aside.
class HostProgram {
public:
    explicit HostProgram(Builder& builder) : builder_(builder) {}

    /// There a `realize` only works out data, and is no pipeline of the document.
    bool is_in_generator = false;
    /// All that was asked for so far.
    std::vector<Tracing> tracings;
    /// The scalar inputs that `set` gave a value.
    std::set<VarId> set_scalars;
    /// What `save_image` would have written, by path, so that a later `load_image` does not find an older file.
    std::map<std::string, HostBuffer> saved_images;
    /// Of the pipeline that is being reached.
    std::optional<CompiledSignature> signature;

    /// A `realize`, with a size for each output, or a `compile_to_*`. Throws PipelineReached at the chosen one.
    void reach(const Call& call, const std::vector<FuncId>& outputs, std::vector<std::vector<Estimate>> sizes = {});
    /// A `print_loop_nest`. Throws PipelineReached at the chosen one.
    void reach_nest(const std::vector<FuncId>& outputs);
    /// Makes these the document's pipeline, and throws PipelineReached.
    [[noreturn]] void stop_at(const std::vector<FuncId>& outputs, const std::vector<std::vector<Estimate>>& sizes = {});
    /// Generators come first.
    int pipelines_passed() const;

    /// The result of a run may be worked out much later, so the definitions that it uses must stay as they are.
    void freeze(const std::vector<FuncId>& funcs, Span span);
    /// Throws if the Func is frozen.
    void require_changeable(FuncId func) const;

    /// Whether the chosen pipeline needs it. Until one is chosen, all are needed.
    bool needs(FuncId func) const { return !needs_ || needs_->funcs.contains(func); }
    std::vector<Tracing> chosen_tracings() const;
    /// Takes the inputs of other pipelines out. No host object may be looked at after this.
    void drop_other_inputs();

private:
    std::vector<Tracing> tracings_within(const Needs& needs) const;
    void set_other_pipelines_aside(const std::vector<FuncId>& outputs);
    void set_other_buffers_aside();

    Builder& builder_;
    std::unordered_map<FuncId, Span> frozen_;
    /// How many requirements there were at the last pipeline.
    size_t older_requirements_ = 0;
    std::optional<Needs> needs_;
};

} // namespace lw::front
