#include "engine/backend/source/c/units/forks.h"

#include "engine/backend/source/c/host_language.h"
#include "engine/backend/source/c/units/unit_writer.h"
#include "engine/backend/source/printer.h"

#include <fmt/core.h>

namespace lw::source::c {
namespace {

/// Writes one side as a function, whose frame has a member for each value of the caller's that it needs.
class SideWriter {
public:
    SideWriter(CFunction& caller, const ForkSide& side, std::string name)
        : caller_(caller), side_(side), name_(std::move(name)), stmt_(caller.program.instances[side.instance].stmt),
          function_(caller.module, caller.program, stmt_), pointer_(function_.draft.symbol("frame")) {}

    /// Gives the caller's variable that holds the frame.
    Value write(std::string_view role) {
        const std::string type = fmt::format("const struct {}_frame *", name_);
        members_of_ = function_.given_pointer("given", type, fmt::format("({})$0", type), {pointer_});
        function_.arguments = pass(caller_.arguments, "void **");
        write_unit(function_, side_.instance, own_frame());
        const Listing body = function_.print(fmt::format("static int {}(lw_run *$0, const void *$1)", name_), pointer_);
        define_frame();
        caller_.module.define(body);

        passed_.insert(passed_.begin(), caller_.draft.local(std::string(role)));
        caller_.draft.line(
            fmt::format("const struct {}_frame $0 = {{{}}};", name_, listed_operands(passed_.size() - 1, 1)), passed_);
        return passed_[0];
    }

private:
    Frame own_frame() {
        const UnitValues unit(caller_.program, side_.instance);
        Frame frame;
        for (const machine::Instruction& each : unit.instructions()) {
            if (each.code == machine::Code::Argument) {
                Held& held = frame[each.payload] = side_.frame.at(each.payload);
                held.wide = {};
                held.index = held.index ? pass(held.index) : held.index;
                held.value = pass(held.value, each.is_pointer ? pointer_type(held) : "");
            }
        }
        return frame;
    }

    /// Gives the side's copy of one of the caller's values. A pointer comes with its type.
    Value pass(Value value, const std::string& pointer = {}) {
        Value& copy = copies_[value];
        if (!copy) {
            const Draft::Node& node = caller_.draft[value];
            const std::string member = fmt::format("{}_{}", identifier_from("its_" + node.name), members_.size());
            const std::string pattern = "$0->" + member;
            members_.push_back((pointer.empty() ? type_name(node.type) + ' ' : pointer) + member + ';');
            passed_.push_back(value);
            copy = pointer.empty() ? function_.given(node.name, node.type, pattern, {members_of_})
                                   : function_.given_pointer(node.name, pointer, pattern, {members_of_});
        }
        return copy;
    }

    void define_frame() {
        const Draft nothing;
        const HostLanguage language;
        Printer printer(caller_.module.ir, nothing, language, false);
        printer.line(0, stmt_, fmt::format("struct {}_frame {{", name_));
        for (const std::string& member : members_) {
            printer.line(1, stmt_, member);
        }
        printer.line(0, stmt_, "};");
        caller_.module.define(printer.take());
    }

    CFunction& caller_;
    const ForkSide& side_;
    std::string name_;
    StmtId stmt_;
    CFunction function_;
    Value pointer_;
    Value members_of_;
    std::vector<std::string> members_;
    std::vector<Value> passed_;
    std::map<Value, Value> copies_;
};

} // namespace

void write_fork(CFunction& caller, const ForkSide& producer, const ForkSide& consumer) {
    Module& module = caller.module;
    const StageId stage = module.ir[caller.draft.stmt].site.stage;
    const std::string func = stage ? module.request.pipeline.name_of(stage) : "async";
    const std::string produce = module.new_name("produce", func);
    const std::string consume = module.new_name("consume", func);
    const Value first = SideWriter(caller, producer, produce).write("producer");
    const Value second = SideWriter(caller, consumer, consume).write("consumer");
    caller.leave_if(fmt::format("lw_fork($0, {}, &$1, {}, &$2)", produce, consume), {caller.run, first, second});
}

} // namespace lw::source::c
