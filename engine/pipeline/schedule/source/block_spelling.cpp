#include "engine/pipeline/schedule/source/block_spelling.h"

#include "engine/ir/evaluate.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

namespace lw {
namespace {

bool is_word_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string cpp_type(Type type) {
    if (type.is_bool() || type == Type::index()) {
        return type.is_bool() ? "bool" : "int";
    }
    return type.is_float() ? (type.bits == 32 ? "float" : "double") : to_string(type) + "_t";
}

std::string cpp_constant(Scalar value) {
    const Type type = value.type;
    if (type.is_float()) {
        const double number = value.to_double();
        if (std::isinf(number)) {
            return fmt::format("Float({}).{}()", type.bits, number < 0 ? "min" : "max");
        }
        std::string digits =
            type.bits == 32 ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
        digits += digits.find_first_of(".e") == std::string::npos ? ".0" : "";
        return type.bits == 32 ? digits + "f" : "Expr(" + digits + ")";
    }
    if (value.payload > std::numeric_limits<int32_t>::min() && value.payload <= std::numeric_limits<int32_t>::max()) {
        return type == Type::index() ? fmt::format("{}", value.payload)
                                     : fmt::format("cast<{}>({})", cpp_type(type), value.payload);
    }
    return fmt::format("Expr(static_cast<{}>({}ull))", cpp_type(type), static_cast<uint64_t>(value.payload));
}

/// Whether C++ writes it between its operands.
bool is_infix(Op op) {
    return op == Op::Linear || (op >= Op::Add && op <= Op::Mod) || (op >= Op::Equal && op <= Op::Or) ||
           (op >= Op::BitAnd && op <= Op::BitXor) || op == Op::ShiftLeft || op == Op::ShiftRight;
}

} // namespace

BlockSpelling::BlockSpelling(const Pipeline& pipeline)
    : pipeline_(pipeline), ir_(*pipeline.ir), names_(pipeline.source_names ? *pipeline.source_names : SourceNames{}) {
    std::vector<FuncId> outputs;
    for (const Output& output : pipeline.outputs) {
        find_algorithm(outputs.emplace_back(output.func));
    }
    counted_ = halide_order(pipeline, outputs, names_.halide_names);
    // What only the schedule uses may go with the schedule, so the block declares its own.
    std::erase_if(names_.funcs, [&](const auto& entry) { return bool(pipeline.funcs[entry.first].made_by); });
    std::erase_if(names_.vars, [&](const auto& entry) {
        return ir_[entry.first].role != VarRole::Scalar && !homes_.contains(entry.first);
    });
    reserve_identifiers();
}

void BlockSpelling::find_algorithm(FuncId func) {
    if (std::ranges::count(algorithm_, func) > 0) {
        return;
    }
    std::set<std::pair<StageId, FuncId>> producers;
    for (const StageId id : pipeline_.funcs[func].stages) {
        const Definition& written = pipeline_.stages[id].written;
        for (const std::vector<Expr>* roots : {&written.args, &written.values, &written.conditions}) {
            for_each_node(*roots, [&](Expr e) {
                if (e->op == Op::Call && e->func() != func) {
                    producers.emplace(pipeline_.funcs[e->func()].stages.front(), e->func());
                }
            });
        }
        for (size_t i = 0; i < written.domain.size(); i++) {
            homes_.try_emplace(written.domain[i].var, Home{func, pipeline_.stages[id].number, i});
        }
    }
    for (size_t i = 0; i < pipeline_.funcs[func].args.size(); i++) {
        homes_.try_emplace(pipeline_.funcs[func].args[i], Home{func, 0, i});
    }
    for (const auto& [definition, producer] : producers) {
        find_algorithm(producer);
    }
    algorithm_.push_back(func);
}

void BlockSpelling::reserve_identifiers() {
    identifiers_ = {"Func",   "Var",      "RVar",  "Expr",     "Pipeline", "LoopLevel", "Float",  "min",
                    "max",    "abs",      "cast",  "select",   "auto",     "bool",      "break",  "case",
                    "char",   "class",    "const", "default",  "delete",   "do",        "double", "else",
                    "float",  "for",      "if",    "inline",   "int",      "long",      "new",    "not",
                    "or",     "and",      "xor",   "register", "return",   "short",     "signed", "static",
                    "switch", "template", "this",  "union",    "unsigned", "void",      "while"};
    const auto reserve = [&](const auto& spellings) {
        for (const auto& [id, text] : spellings) {
            identifiers_.emplace(text.begin(), std::ranges::find_if_not(text, is_word_character));
        }
    };
    reserve(names_.funcs);
    reserve(names_.vars);
    reserve(names_.buffers);
    reserve(names_.output_buffers);
    for (const auto& [var, home] : homes_) {
        var_names_.insert(ir_[var].name);
    }
}

std::string BlockSpelling::new_identifier(std::string_view name) {
    std::string stem;
    for (const char c : name) {
        if (is_word_character(c) || (!stem.empty() && stem.back() != '_')) {
            stem += is_word_character(c) ? c : '_';
        }
    }
    if (stem.size() > 1 && stem.back() == '_' && name.back() != '_') {
        stem.pop_back();
    }
    if (stem.empty() || std::isdigit(static_cast<unsigned char>(stem[0])) != 0) {
        stem.insert(0, "v");
    }
    std::string identifier = stem;
    for (int copy = 2; !identifiers_.insert(identifier).second; copy++) {
        identifier = fmt::format("{}_{}", stem, copy);
    }
    return identifier;
}

std::string BlockSpelling::declare_loop(VarId var) {
    const std::string& name = ir_[var].name;
    std::string identifier = new_identifier(name);
    if (const auto found = homes_.find(var); found != homes_.end()) {
        const auto [home, stage, index] = found->second;
        const std::string owner = func(home);
        declarations_.push_back(stage == 0
                                    ? fmt::format("Var {} = {}.args()[{}];", identifier, owner, index)
                                    : fmt::format("RVar {} = {}.rvars({})[{}];", identifier, owner, stage - 1, index));
        return identifier;
    }
    new_loops_[var] =
        var_names_.insert(name).second ? fmt::format("{}({})", identifier, string_literal(name)) : identifier;
    return identifier;
}

std::string BlockSpelling::var(VarId var) {
    const Variable& variable = ir_[var];
    if (const auto known = names_.vars.find(var); known != names_.vars.end()) {
        return known->second;
    }
    if (variable.role == VarRole::Shape) {
        return shape(var);
    }
    // `_0` and Var::outermost() are the library's, and have no place in the source.
    if (variable.role == VarRole::Scalar ||
        (!variable.origin && (variable.name.starts_with('_') || var == pipeline_.outermost))) {
        return variable.name;
    }
    std::string identifier = declare_loop(var);
    return names_.vars[var] = std::move(identifier);
}

std::string BlockSpelling::pipeline_source() {
    if (names_.is_generator) {
        return "get_pipeline()";
    }
    std::string outputs;
    for (const Output& output : pipeline_.outputs) {
        const auto known = names_.funcs.find(output.func);
        outputs += (outputs.empty() ? "" : ", ") +
                   (known != names_.funcs.end() ? known->second : pipeline_.funcs[output.func].name);
    }
    return pipeline_.outputs.size() == 1 ? "Pipeline(" + outputs + ")" : "Pipeline({" + outputs + "})";
}

std::string BlockSpelling::func(FuncId id) {
    if (const auto known = names_.funcs.find(id); known != names_.funcs.end()) {
        return known->second;
    }
    const Func& func = pipeline_.funcs[id];
    if (func.input) {
        names_.ports.insert(id);
        return input(func.input);
    }
    std::string identifier = new_identifier(func.name);
    if (!func.made_by) {
        declarations_.push_back(fmt::format("Func {} = {}.get_func({});", identifier, pipeline_source(),
                                            std::ranges::find(counted_, CountedFunc{id}) - counted_.begin()));
    }
    return names_.funcs[id] = std::move(identifier);
}

std::string BlockSpelling::input(BufferId buffer) {
    const auto known = names_.buffers.find(buffer);
    return known != names_.buffers.end() ? known->second : ir_.buffers[buffer].name;
}

std::string BlockSpelling::shape(VarId var) {
    for (BufferId id{0}; id.index < ir_.buffers.size(); id.index++) {
        const BufferInfo& buffer = ir_.buffers[id];
        for (size_t d = 0; d < buffer.dimensions.size(); d++) {
            const auto [min, extent, stride] = buffer.dimensions[d];
            const char* field = is_bare(min, var)      ? "min"
                                : is_bare(extent, var) ? "extent"
                                : is_bare(stride, var) ? "stride"
                                                       : nullptr;
            if (!field) {
                continue;
            }
            const Output* output = buffer.kind == BufferKind::Output ? pipeline_.output_of(buffer.func) : nullptr;
            if (!output) {
                return fmt::format("{}.dim({}).{}()", input(id), d, field);
            }
            if (const auto port = names_.output_buffers.find(output->func);
                port != names_.output_buffers.end() && output->buffers.size() == 1) {
                return fmt::format("{}.dim({}).{}()", port->second, d, field);
            }
            const auto element = std::ranges::find(output->buffers, id) - output->buffers.begin();
            const std::string owner = func(output->func);
            return fmt::format("{}.{}.dim({}).{}()", is_port(output->func) ? "Func(" + owner + ")" : owner,
                               output->buffers.size() == 1 ? "output_buffer()"
                                                           : fmt::format("output_buffers()[{}]", element),
                               d, field);
        }
    }
    return ir_[var].name;
}

std::string BlockSpelling::expr(Expr e) {
    // An expression may have exponentially many paths, so a long part gets a variable.
    constexpr size_t longest = 200;
    if (const auto known = exprs_.find(e); known != exprs_.end()) {
        return known->second;
    }
    // Between two constants, C++ would apply its own operator.
    const std::optional<Scalar> constant = e->youngest ? std::nullopt : Evaluator(ir_).value(e);
    std::string text = constant ? cpp_constant(*constant) : operation(e);
    if (text.size() > longest) {
        const std::string identifier = new_identifier("part");
        declarations_.push_back(fmt::format("Expr {} = {};", identifier, std::exchange(text, identifier)));
    }
    return exprs_[e] = std::move(text);
}

std::string BlockSpelling::operand(Expr e) {
    return e->youngest && is_infix(e->op) ? "(" + expr(e) + ")" : expr(e);
}

std::string BlockSpelling::operation(Expr e) {
    if (e->op == Op::Var) {
        return var(e->var());
    }
    if (e->op == Op::Linear) {
        std::string sum;
        for (size_t i = 0; i < e->args.size(); i++) {
            sum += fmt::format("{} * {} + ", operand(e->args[i]), e->coefficients[i]);
        }
        return sum + std::to_string(e->payload);
    }
    if (is_infix(e->op)) {
        const std::string left = operand(e->args[0]);
        const std::string right = operand(e->args[1]);
        if ((e->op == Op::Less || e->op == Op::LessEqual) && !e->args[0]->youngest) {
            return fmt::format("{} {} {}", right, e->op == Op::Less ? ">" : ">=", left);
        }
        return fmt::format("{} {} {}", left, spelling(e->op), right);
    }
    if (e->op == Op::Not || e->op == Op::BitNot) {
        return (e->op == Op::Not ? "!" : "~") + operand(e->args[0]);
    }
    std::string args;
    // Of a `require` or `print`, only the value shapes the loops.
    for (const Expr arg : e->op == Op::Require || e->op == Op::Print ? e->args.first(1) : e->args) {
        args += (args.empty() ? "" : ", ") + expr(arg);
    }
    if (e->op == Op::Cast || e->op == Op::Reinterpret) {
        return fmt::format("{}<{}>({})", e->op == Op::Cast ? "cast" : "reinterpret", cpp_type(e->type), args);
    }
    return fmt::format("{}({})", e->op == Op::Require || e->op == Op::Print ? "" : spelling(e->op), args);
}

std::vector<std::string> BlockSpelling::declarations() const {
    std::vector<std::string> all = declarations_;
    for (const VarRole role : {VarRole::Pure, VarRole::Reduction}) {
        std::string list;
        for (const auto& [var, declarator] : new_loops_) {
            if (ir_[var].role == role) {
                list += (list.empty() ? "" : ", ") + declarator;
            }
        }
        if (!list.empty()) {
            all.push_back(fmt::format("{} {};", role == VarRole::Pure ? "Var" : "RVar", list));
        }
    }
    return all;
}

} // namespace lw
