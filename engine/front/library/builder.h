#pragma once

#include "engine/front/front.h"
#include "engine/front/host/value.h"
#include "engine/front/library/programs/host_program.h"
#include "engine/front/library/schedule/levels.h"
#include "engine/pipeline/algorithm/writer.h"
#include "engine/pipeline/schedule/rewind.h"

#include <set>

namespace lw::front {

class Interface;
struct Scope;

/// The Pipeline that host code is building, with all that is known of it only until it is finished.
class Builder {
public:
    /// An `Output<...>` of the generator.
    struct DeclaredOutput {
        std::string name;
        FuncId func;
        Signature signature;
        Span span;
    };
    using Action = decltype(Directive::action);

    Builder(const FrontRequest& request, FrontResult& result);
    ~Builder();

    const FrontRequest& request;
    FrontResult& result;
    Pipeline pipeline;
    Algorithm algorithm{pipeline, result.sources};
    LateLevels late_levels;
    HostProgram program{*this};
    /// Where the interpreter keeps its innermost scope.
    Scope* const* scope = nullptr;
    std::deque<DeclaredOutput> outputs;
    /// What `rand` keeps from call to call.
    std::shared_ptr<void> rand_state;

    Ir& ir() const { return *pipeline.ir; }
    Interface& interface() const { return *interface_; }
    /// With the chain of helper calls and loop turns that is running.
    OriginId origin(Span span);
    Writer writer(Span span) { return {algorithm, origin(span)}; }
    /// A helper call, or a turn of a host loop, begins or ends.
    void enter(Span span, int turn = -1) { contexts_.push_back({span, turn}); }
    void leave() { contexts_.pop_back(); }
    /// The innermost scope is about to end. That of `generate`, `schedule` or `main` is where a schedule would stand.
    void end_block(const Ref& self);
    /// Adds notes for the innermost calls and turns, which an error leaves unfinished.
    void add_call_chain(Diagnostic& diagnostic) const;

    /// Marks a new Func, Var, RDom or input as one that will take the name of the first variable to hold it.
    void await_name(const Object& object) { unnamed_.emplace(object.type->kind, object.index); }
    bool lacks_name(const Object& object) const { return unnamed_.contains({object.type->kind, object.index}); }
    /// The object has been stored in a variable of this name.
    void name(Object& object, std::string_view name, Span span);
    /// If the object is a Func, the source names it here.
    void mention(const Object& object, Span span);

    /// Of a Func, an Output, or an input buffer or Buffer, which is then wrapped in one.
    FuncId func_of(const Value& value);
    /// Of an input buffer, an Output, an OutputImageParam or a Buffer.
    BufferId buffer_of(const Value& value);
    /// Of an input buffer, an Output, an OutputImageParam or a Func.
    Estimates& estimates_of(const Value& value);
    Estimates& estimates_of(FuncId func);
    /// To be called after each definition.
    void defined(FuncId func);
    void direct(const Directive& directive);
    /// A directive for a whole Func, which may come before its definition.
    void direct(FuncId func, OriginId origin, const Action& action);

    /// Makes outputs of Funcs that no `Output<...>` declares.
    void declare_outputs(const std::vector<FuncId>& funcs);
    /// The last Func that the user defined and that nothing consumes, if there is one.
    FuncId last_unconsumed() const;
    /// Takes `outputs` as the pipeline's, and hands it over to the result.
    void finish(std::string name);

    void print(std::string_view text);
    /// Once for each place, however often it is executed.
    void warn(Diagnostic warning);
    void warn(Span span, std::string message) { warn({Severity::Warning, span, std::move(message)}); }

private:
    struct Context {
        Span span;
        int turn = -1;
        /// Made only if something is built in it.
        OriginId origin;
    };

    void name_expr(Object& object, std::string_view name);
    void tell_funcs_apart();

    std::unique_ptr<Interface> interface_;
    std::vector<Context> contexts_;
    std::set<std::pair<Kind, int32_t>> unnamed_;
    std::set<std::tuple<FuncId, FileId, uint32_t>> mentioned_;
    std::unordered_map<BufferId, FuncId> wrappers_;
    std::unordered_map<FuncId, Estimates> estimates_;
    std::unordered_map<FuncId, std::vector<Directive>> waiting_;
    Rewinder rewinder_;
    /// In the order of their pure definitions, those of the library aside.
    std::vector<FuncId> user_funcs_;
};

} // namespace lw::front
