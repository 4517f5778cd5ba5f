#include "engine/export/code/driver/shape_formulas.h"

#include "engine/ir/rewrite.h"
#include "engine/live/sizes/shape_rules.h"
#include "engine/live/sizes/size_trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

/// Written out in full, shared nodes can make a formula exponentially long.
constexpr size_t longest_formula = 4000;

using Formula = std::optional<std::string>;

std::string_view whole_pattern(Op op) {
    switch (op) {
    case Op::Mul:
        return "lw_product({}, {})";
    case Op::Div:
        return "lw_quotient({}, {})";
    case Op::Mod:
        return "lw_remainder({}, {})";
    case Op::Min:
        return "lw_least({}, {})";
    case Op::Max:
        return "lw_greatest({}, {})";
    case Op::BitAnd:
        return "({} & {})";
    case Op::BitOr:
        return "({} | {})";
    case Op::ShiftLeft:
        return "lw_product({}, INT64_C(1) << ({} & 31))";
    case Op::ShiftRight:
        return "({} >> ({} & 63))";
    case Op::Abs:
        return "llabs({})";
    default:
        return {};
    }
}

std::string_view real_pattern(Op op) {
    switch (op) {
    case Op::Mul:
        return "({} * {})";
    case Op::Div:
        return "({} / {})";
    case Op::Min:
        return "fmin({}, {})";
    case Op::Max:
        return "fmax({}, {})";
    case Op::Abs:
        return "fabs({})";
    case Op::Floor:
        return "floor({})";
    case Op::Ceil:
        return "ceil({})";
    case Op::Round:
        return "rint({})";
    default:
        return {};
    }
}

/// With a `{}` for each operand. Empty if there is none.
std::string_view formula_pattern(Expr e) {
    switch (e->op) {
    case Op::Cast:
        return e->type.is_bool()             ? "lw_truth({} != 0)"
               : e->type.is_float()          ? "(double){}"
               : e->args[0]->type.is_float() ? "lw_truncated({})"
                                             : "{}";
    case Op::Add:
        return "({} + {})";
    case Op::Sub:
        return "({} - {})";
    case Op::Equal:
        return "lw_truth({} == {})";
    case Op::NotEqual:
        return "lw_truth({} != {})";
    case Op::Less:
        return "lw_truth({} < {})";
    case Op::LessEqual:
        return "lw_truth({} <= {})";
    case Op::And:
        return "({} & {})";
    case Op::Or:
        return "({} | {})";
    case Op::Not:
        return "(1 - {})";
    case Op::Select:
        return "({} != 0 ? {} : {})";
    default:
        return e->type.is_float() ? real_pattern(e->op) : whole_pattern(e->op);
    }
}

class FormulaWriter {
public:
    explicit FormulaWriter(const Subject& subject) : program_(subject.program), ir_(*program_.pipeline().ir) {
        for (int number = 0; const Parameter& parameter : subject.parameters) {
            if (parameter.kind == Parameter::Kind::Scalar) {
                scalars_[parameter.scalar.var] = number;
            } else if (parameter.is_buffer()) {
                numbers_[parameter.buffer] = number;
                for (int d = 0; const BufferInfo::Dimension& dimension : ir_.buffers[parameter.buffer].dimensions) {
                    slots_[dimension.min->var()] = fmt::format("{}, {}, lw_min", number, d);
                    slots_[dimension.extent->var()] = fmt::format("{}, {}, lw_extent", number, d);
                    slots_[dimension.stride->var()] = fmt::format("{}, {}, lw_stride", number, d++);
                }
            }
            number++;
        }
    }

    std::string constraints() {
        std::string slots;
        std::string uses;
        std::string values;
        for (int number = 0; const Constraint& constraint : shape_constraints(program_.pipeline())) {
            const Formula value = formula_of(constraint.value);
            if (!value || !slots_.contains(constraint.var)) {
                continue;
            }
            for (const Expr node : nodes_behind(ir_, {constraint.value})) {
                if (node->op == Op::Var && slots_.contains(node->var())) {
                    uses += fmt::format("    {{{}, {{{}}}}},\n", number, slots_[node->var()]);
                }
            }
            slots += fmt::format("    {{{}}},\n", slots_[constraint.var]);
            values += fmt::format("    case {}:\n        return {};\n", number++, *value);
        }
        return fmt::format("static const lw_slot lw_constraints[] = {{\n{}    {{-1, 0, lw_min}},\n}};\n\n"
                           "static const lw_use lw_uses[] = {{\n{}    {{-1, {{0, 0, lw_min}}}},\n}};\n\n"
                           "static int64_t lw_required_by(int constraint) {{\n"
                           "{}    switch (constraint) {{\n{}    default:\n        return 0;\n    }}\n}}\n",
                           slots, uses, locals_, values);
    }

    std::string requirements() {
        std::string text;
        begin_function();
        for (const StmtId stmt : program_.lowered->prologue) {
            const Check& check = *ir_[stmt].as<Check>();
            if (check.fault == Fault::Requirement || check.fault == Fault::NoSpecialization) {
                text += count_unmet(check.condition);
            }
        }
        return fmt::format("static int lw_unmet_requirements(void) {{\n    int unmet = 0;\n{}{}    return unmet;\n}}\n",
                           locals_, text);
    }

    std::string regions() {
        const auto is_on_region = [&](const Constraint& constraint) {
            return slots_.contains(constraint.var) && !slots_[constraint.var].ends_with("lw_stride");
        };
        bool is_written = program_.target.has("no_bounds_query") ||
                          std::ranges::any_of(program_.pipeline().constraints, is_on_region);
        std::string text;
        begin_function();
        for (const auto& [buffer, region, access] : program_.lowered->requirements) {
            for (size_t d = 0; is_written && d < region.size() && numbers_.contains(buffer); d++) {
                const Formula min = region[d].bounded() ? formula_of(region[d].min) : std::nullopt;
                const Formula max = min ? formula_of(region[d].max) : std::nullopt;
                is_written = max.has_value();
                text += max ? fmt::format("    lw_touch({}, {}, {}, {});\n", numbers_[buffer], d, *min, *max) : "";
            }
        }
        return fmt::format("static bool lw_find_touched(void) {{\n{}    return {};\n}}\n",
                           is_written ? locals_ + text : "", is_written);
    }

private:
    void begin_function() {
        known_.clear();
        locals_.clear();
    }

    Formula as_local(Expr definition) {
        const Formula value = formula_of(definition);
        if (!value) {
            return std::nullopt;
        }
        std::string name = fmt::format("t{}", ++local_count_);
        locals_ += fmt::format("    LW_MAYBE_UNUSED const {} {} = {};\n",
                               definition->type.is_float() ? "double" : "int64_t", name, *value);
        return name;
    }

    /// Each side of an `&&` counts, so that the search sees when it has met one.
    std::string count_unmet(Expr condition) {
        if (condition->op == Op::And) {
            return count_unmet(condition->args[0]) + count_unmet(condition->args[1]);
        }
        const Formula formula = formula_of(condition);
        return formula ? fmt::format("    unmet += {} == 0;\n", *formula) : "";
    }

    Formula formula_of(Expr e) {
        if (const auto found = known_.find(e); found != known_.end()) {
            return found->second;
        }
        const Formula formula = e->op == Op::Constant ? of_constant(e->scalar())
                                : e->op == Op::Var    ? of_variable(e->var())
                                : e->op == Op::Linear ? of_sum(e)
                                                      : of_operation(e);
        return known_[e] = formula && formula->size() <= longest_formula ? formula : std::nullopt;
    }

    static Formula of_constant(Scalar value) {
        if (value.type.is_float()) {
            return std::isfinite(value.to_double()) ? Formula(fmt::format("({:a})", value.to_double())) : std::nullopt;
        }
        const bool is_small = value.payload >= INT32_MIN && value.payload <= UINT32_MAX;
        return is_small ? Formula(fmt::format("INT64_C({})", value.payload)) : std::nullopt;
    }

    Formula of_variable(VarId var) {
        if (slots_.contains(var)) {
            return fmt::format("lw_shape_of({})", slots_[var]);
        }
        if (scalars_.contains(var)) {
            return fmt::format("lw_{}_of({})", ir_[var].type.is_float() ? "real" : "whole", scalars_[var]);
        }
        return ir_[var].definition ? as_local(ir_[var].definition) : std::nullopt;
    }

    Formula of_sum(Expr e) {
        std::string text;
        for (size_t index = 0; index < e->args.size(); index++) {
            const Formula term = formula_of(e->args[index]);
            if (!term) {
                return std::nullopt;
            }
            const int64_t factor = e->coefficients[index];
            text += factor == 1 ? *term + " + " : fmt::format("lw_product({}, {}) + ", *term, factor);
        }
        return fmt::format("({}{})", text, e->payload);
    }

    Formula of_operation(Expr e) {
        std::string text(formula_pattern(e));
        for (size_t at = 0; const Expr arg : e->args) {
            const Formula operand = text.empty() ? std::nullopt : formula_of(arg);
            if (!operand) {
                return std::nullopt;
            }
            at = text.find("{}", at);
            text.replace(at, 2, *operand);
        }
        if (text.empty()) {
            return std::nullopt;
        }
        return e->type == Type::floating(32) ? "(double)(float)" + text : text;
    }

    const Program& program_;
    const Ir& ir_;
    std::unordered_map<VarId, int> scalars_;
    /// The fields of an `lw_slot`.
    std::unordered_map<VarId, std::string> slots_;
    std::unordered_map<BufferId, int> numbers_;
    /// In the function that is being written, where each variable of the bounds is a local.
    std::unordered_map<Expr, Formula> known_;
    std::string locals_;
    int local_count_ = 0;
};

} // namespace

std::string shape_formulas(const Subject& subject) {
    FormulaWriter writer(subject);
    std::string text = writer.constraints();
    text += "\n" + writer.requirements();
    return text + "\n" + writer.regions();
}

} // namespace lw
