#pragma once

#include "engine/front/library/builder.h"
#include "engine/front/library/interface/host_buffer.h"
#include "engine/pipeline/algorithm/func_order.h"

namespace lw::front {

constexpr int64_t most_host_elements = 64'000'000;

/// An `Input<...>` or `Output<...>` of the generator, which may be an array.
struct Port {
    enum class Role : uint8_t { BufferInput, ScalarInput, Output };

    std::string name;
    Span span;
    Role role = Role::Output;
    /// As far as it is known. All members of an array have it.
    Signature signature;
    bool is_array = false;
    bool has_size = true;
    /// What each member starts as, if it is a ScalarInput.
    ScalarInput scalar;
    /// Indices into the pipeline's buffer inputs or scalar inputs, or into the builder's outputs.
    std::vector<int32_t> members;
    /// It belongs to a generator that another uses, so it is no part of the pipeline's interface and has no members.
    bool is_inner = false;
};

/// GeneratorParams and settings such as `input.type`, by name and spelt as in a binding.
using Settings = std::map<std::string, std::string>;

/// What Halide's base class holds for one object of a generator's class.
struct GeneratorState {
    enum class Phase : uint8_t { Constructor, Created, Configure, Configured, Generate, Done };

    Target target;
    /// Host code has made it, and will give it its inputs.
    bool is_inner = false;
    Phase phase = Phase::Constructor;
    std::string name;
    Ref object;
    /// What `add_input` and `add_output` made, to which the source holds mere pointers.
    std::vector<Ref> added;
    /// From the alias under which it is built. A binding overrides them.
    Settings presets;
};

/// One that host code makes by a call, as against a `HALIDE_REGISTER_GENERATOR`.
struct LateRegistration {
    std::string name;
    Span span;
    /// Absent for an alias.
    const HostType* type = nullptr;
    std::string original;
    Settings presets;
};

/// What passes between a pipeline and its caller: inputs, outputs and the conditions on them, and also the Buffers
/// that the source fills.
class Interface {
public:
    explicit Interface(Builder& builder)
        : generators{{builder.request.target}}, running(&generators.front()), builder_(builder) {}

    /// The first is the pipeline's own, which also serves a document without one.
    std::deque<GeneratorState> generators;
    /// The one whose constructor or method was called last.
    GeneratorState* running;
    std::deque<LateRegistration> registrations;
    std::deque<Port> ports;
    /// A Buffer value holds an index into these.
    std::deque<HostBuffer> host_buffers;
    HalideNames halide_names;
    /// How often `unique_name` has been asked for each prefix.
    std::unordered_map<std::string, int> unique_names;

    // ports.cpp
    /// What a binding, or else the alias, says for this name.
    const std::string* setting(const std::string& name) const;
    /// Takes the text as `NAME.type` or `NAME.dim`.
    void refine(Port& port, std::string_view field, const std::string& text);
    /// Takes what the bindings `NAME.type` and `NAME.dim` say.
    Port& declare(Port port);
    /// What `NAME.size` says, if it is bound.
    std::optional<int64_t> bound_size(const Port& port);
    /// Gives the index of a new member.
    int32_t add_member(Port& port);
    /// Of an Input or Output, one that is an array or a member of one too.
    Port& port_of(const Value& value);
    /// Adds to what is known of the port. Throws if that contradicts it.
    void refine(Port& port, const Signature& more, Span span);
    /// Throws unless every input has a type, a number of dimensions and a size.
    void require_complete_inputs();
    /// The error for using a port of which too little is known. It also offers the settings that would mend that.
    Rejection incomplete(const Port& port);

    // interface.cpp
    /// Of an input buffer, an Output, an OutputImageParam or a Buffer.
    BufferId buffer_of(const Value& value);
    /// Throws if the Buffer is undefined.
    HostBuffer& host_buffer(const Value& value);
    /// Counts the elements of all Buffers that were ever filled, and throws past the limit.
    void spend_host_elements(int64_t count, Span span);
    /// One for each of the Func's values. They are made when they are first needed.
    const std::vector<BufferId>& output_buffers(FuncId func, Span span);
    /// An Output becomes another Func, and keeps what was said of its shape.
    void reassign(Builder::DeclaredOutput& output, FuncId func);
    void rename_buffer(BufferId buffer, const std::string& name);
    /// Of a Shape variable. An undefined value frees it.
    void constrain(Expr variable, const Value& value, OriginId origin);
    /// In `message`, each `{}` stands for one of the values.
    void require(const Writer& w, Expr condition, std::string message, std::vector<Expr> values);
    /// Checks the outputs, and gives them and the constants their buffers' final contents.
    void finish();

private:
    const std::string* offer_setting(const Port& port, std::string_view field, bool even_if_unbound);
    std::vector<std::string> offer_missing_settings(const Port& port);
    void complete_members(const Port& port);

    BufferId input_buffer(const Value& value);
    BufferId constant_buffer(const Value& value);
    void require_fixed_for_a_run(Expr e, std::string_view what) const;
    void check_output(const Builder::DeclaredOutput& output) const;
    void finish_output(const Builder::DeclaredOutput& output);
    void drop_buffers_of_other_funcs();
    void estimate_from_constraints(BufferId buffer, Estimates& estimates) const;
    void require_distinct_names() const;

    Builder& builder_;
    int64_t host_elements_ = 0;
    std::unordered_map<FuncId, std::vector<BufferId>> output_buffers_;
};

/// Host objects must not outlive the interpreter that made them. When this goes, an Interface lets go of its own.
class HostLifetime {
public:
    explicit HostLifetime(Interface& interface) : interface_(interface) {}
    HostLifetime(const HostLifetime&) = delete;
    HostLifetime& operator=(const HostLifetime&) = delete;
    ~HostLifetime() {
        interface_.host_buffers.clear();
        for (GeneratorState& generator : interface_.generators) {
            generator.object = nullptr;
            generator.added.clear();
        }
    }

private:
    Interface& interface_;
};

/// `Param<held>`.
const HostType* param_of(TypeTable& types, const HostType* held);
/// The text of a name that is given to an input or output. Throws if it is empty or too long.
const std::string& checked_port_name(const Value& name);
/// Throws unless an input or output can have this many.
void check_dimension_count(int dimensions, Span span);
/// Of the text as `NAME.size`.
int64_t read_array_size(const Port& port, const std::string& text);
/// `int32`, or `{int32, float32}` for several.
std::string spell_types(const std::vector<Type>& types);
/// The types that a binding can name.
const std::vector<Type>& bindable_types();

} // namespace lw::front
