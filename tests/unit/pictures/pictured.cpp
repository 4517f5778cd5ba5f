#include "tests/unit/pictures/pictured.h"

#include "engine/lower/lower.h"

namespace lw {

void Pictured::submit(const std::string& text, Goal goal, const Shape& size, const std::string& target) {
    const std::string preamble =
        R"(ImageParam in(Int(32), 2, "in"); Var x("x"), y("y"), xo("xo"), xi("xi"), yo("yo"), yi("yi");)";
    recorder_.submit(
        {.text = preamble + text, .target = target, .size = {SizeChoice::Kind::Given, size}, .goal = goal});
    lowered_ = recorder_.await<LoweredResult>();
    measured_ = goal >= Goal::RunOnce ? recorder_.await_settled() : nullptr;
}

FuncId Pictured::func_named(const std::string& name) const {
    for (const FuncId func : lowered_->lowered->order) {
        if (lowered_->pipeline->funcs[func].name == name) {
            return func;
        }
    }
    throw std::runtime_error("there is no Func " + name);
}

} // namespace lw
