#include "engine/pipeline/algorithm/algorithm.h"

#include "engine/pipeline/algorithm/writer.h"

#include <algorithm>
#include <charconv>

namespace lw {
namespace {

constexpr int most_nodes = 500'000;
constexpr int most_depth = 3'000;
constexpr size_t most_dimensions = 16;

std::string rvar_name(const std::string& domain, size_t dimension, size_t count) {
    if (count == 1) {
        return domain;
    }
    return dimension < 4 ? fmt::format("{}.{}", domain, "xyzw"[dimension]) : fmt::format("{}[{}]", domain, dimension);
}

} // namespace

int implicit_index(std::string_view name) {
    int index = -1;
    const char* end = name.data() + name.size();
    return name.starts_with('_') && std::from_chars(name.data() + 1, end, index).ptr == end ? std::max(index, -1) : -1;
}

std::vector<Expr> nodes_under(std::span<const Expr> roots) {
    std::vector<Expr> nodes;
    std::unordered_set<Expr> seen;
    std::vector<std::pair<Expr, size_t>> path;
    for (const Expr root : roots) {
        if (seen.insert(root).second) {
            path.emplace_back(root, 0);
        }
        while (!path.empty()) {
            auto& [e, next] = path.back();
            if (next == e->args.size()) {
                nodes.push_back(e);
                path.pop_back();
            } else if (const Expr arg = e->args[next++]; seen.insert(arg).second) {
                path.emplace_back(arg, 0);
            }
        }
    }
    return nodes;
}

Expr Algorithm::node(OriginId origin, Op op, Type type, std::span<const Expr> args, int64_t payload) {
    depths_.resize(ir().expr_count() + 1);
    int depth = 0;
    for (const Expr arg : args) {
        depth = std::max(depth, depths_[arg->id.index] + 1);
    }
    if (depth > most_depth) {
        throw Rejection(ir().span(origin), "this expression is more than {} operations deep", most_depth)
            .note({}, "a long sum is better written with an RDom");
    }
    if (ir().expr_count() > most_nodes) {
        throw Rejection(ir().span(origin), "the pipeline has grown past {} operations", most_nodes);
    }
    const Expr e = ir().written(origin, op, type, args, payload);
    depths_[e->id.index] = static_cast<uint16_t>(depth);
    return e;
}

Expr Algorithm::use(OriginId origin, VarId var) {
    return node(origin, Op::Var, ir()[var].type, {}, var.index);
}

void Algorithm::replace_nodes(std::span<Expr> roots, const std::function<Expr(Expr)>& replace) {
    std::unordered_map<Expr, Expr> copies;
    for (const Expr e : nodes_under(roots)) {
        std::vector<Expr> args(e->args.size());
        std::ranges::transform(e->args, args.begin(), [&](Expr arg) { return copies.at(arg); });
        copies[e] = replace(std::ranges::equal(args, e->args) ? e : node(e->origin, e->op, e->type, args, e->payload));
    }
    for (Expr& root : roots) {
        root = copies.at(root);
    }
}

VarId Algorithm::named_var(const std::string& name, VarRole role, OriginId origin) {
    VarId& var = (role == VarRole::Pure ? vars_ : rvars_)[name];
    if (!var) {
        var = fresh_var(name, role, origin);
    }
    return var;
}

VarId Algorithm::fresh_var(std::string name, VarRole role, OriginId origin) {
    return ir().add(Variable{.name = std::move(name), .type = Type::index(), .role = role, .origin = origin});
}

std::string Algorithm::claim_name(VarId var) {
    std::unordered_map<std::string, VarId>& named = ir()[var].role == VarRole::Pure ? vars_ : rvars_;
    std::string name = ir()[var].name;
    if (named.try_emplace(name, var).first->second != var) {
        name += fmt::format("${}", var.index);
        named.emplace(name, var);
    }
    return name;
}

VarId Algorithm::implicit_var(int index) {
    return named_var(fmt::format("_{}", index), VarRole::Pure, {});
}

VarId Algorithm::placeholder() {
    return named_var("_", VarRole::Pure, {});
}

DomainId Algorithm::add_domain(const std::string& name, const std::vector<Range>& ranges, OriginId origin) {
    const auto end_of_range = [&](Expr end) {
        if (!casts_losslessly(Type::index(), end)) {
            throw Rejection(span(end), "an RDom's min and extent must fit in int32, but this is {}; cast it",
                            to_string(end->type));
        }
        for (const Expr e : nodes_under({&end, 1})) {
            if (e->op == Op::Call || e->op == Op::Load) {
                throw Rejection(span(e), "an RDom's range cannot depend on the values of '{}'",
                                e->op == Op::Call ? pipeline_.funcs[e->func()].name : ir().buffers[e->buffer()].name);
            }
            if (is_free_var(e)) {
                throw Rejection(span(e), "an RDom's range cannot depend on '{}'", ir()[e->var()].name);
            }
        }
        return Writer(*this, end->origin).cast(Type::index(), end);
    };
    if (ranges.empty() || ranges.size() > most_dimensions) {
        throw Rejection(ir().span(origin), "an RDom has from 1 to {} dimensions, not {}", most_dimensions,
                        ranges.size());
    }
    const DomainId id = domains_.add({});
    for (size_t d = 0; d < ranges.size(); d++) {
        const VarId var = fresh_var(rvar_name(name, d, ranges.size()), VarRole::Reduction, origin);
        domains_[id].vars.push_back({var, {end_of_range(ranges[d].min), end_of_range(ranges[d].extent)}});
        domain_of_[var] = id;
    }
    return id;
}

void Algorithm::rename_domain(DomainId domain, const std::string& name) {
    const std::vector<ReductionVar>& vars = domains_[domain].vars;
    for (size_t d = 0; d < vars.size(); d++) {
        ir().rename(vars[d].var, rvar_name(name, d, vars.size()));
    }
}

void Algorithm::restrict_domain(DomainId id, Expr condition, Span span) {
    Domain& domain = domains_[id];
    if (domain.first_use) {
        throw Rejection(span, "the RDom of '{}' takes no more conditions, because an update already runs over it",
                        ir()[domain.vars[0].var].name)
            .note(ir().span(domain.first_use), "call 'where' before this, or make another RDom");
    }
    std::unordered_set<Expr> seen;
    for (std::vector<Expr> waiting{condition}; !waiting.empty();) {
        const Expr e = waiting.back();
        waiting.pop_back();
        if (!seen.insert(e).second) {
            continue;
        }
        if (e->op == Op::And) {
            waiting.insert(waiting.end(), e->args.rbegin(), e->args.rend());
        } else {
            domain.conditions.push_back(e);
        }
    }
}

DomainId Algorithm::domain_of(VarId var) const {
    const auto found = domain_of_.find(var);
    return found == domain_of_.end() ? DomainId{} : found->second;
}

FuncId Algorithm::add_func(std::string name, OriginId origin, Signature signature) {
    signatures_.push_back(std::move(signature));
    return pipeline_.funcs.add({.name = std::move(name), .origin = origin});
}

Signature Algorithm::signature(FuncId func) const {
    const Func& f = pipeline_.funcs[func];
    return f.stages.empty() ? signatures_[func.index] : Signature{f.types, static_cast<int>(f.args.size())};
}

void Algorithm::expand_placeholder(std::vector<Expr>& args, int count) {
    const auto is_placeholder = [&](Expr e) { return e->op == Op::Var && ir()[e->var()].name == "_"; };
    auto at = std::ranges::find_if(args, is_placeholder);
    if (at == args.end()) {
        return;
    }
    const OriginId origin = (*at)->origin;
    at = args.erase(at);
    if (const auto second = std::ranges::find_if(args, is_placeholder); second != args.end()) {
        throw Rejection(span(*second), "'_' can stand only once among the arguments");
    }
    for (int i = 0; i < count; i++) {
        at = args.insert(at, use(origin, implicit_var(i))) + 1;
    }
}

Rejection Algorithm::with_namesake(Rejection rejection, FuncId undefined) const {
    const std::string& name = pipeline_.funcs[undefined].name;
    for (const Func& other : pipeline_.funcs) {
        if (other.name == name && !other.stages.empty()) {
            return std::move(rejection).note(
                ir().span(other.origin), fmt::format("this is a second Func '{}', and only it has been defined", name));
        }
    }
    return rejection;
}

Rejection Algorithm::with_cast(Rejection rejection, Expr e, OriginId whole, Type type) const {
    const Span at = span(e);
    const Span around = ir().span(whole);
    // What stands elsewhere, as the value of a variable does, may have other uses.
    if (!at || at.file != around.file || at.begin <= around.begin || at.end > around.end) {
        return std::move(rejection).note({}, fmt::format("convert it with cast<{}>(...)", cpp_name(type)));
    }
    const std::string words = sources_[at.file].text().substr(at.begin, at.end - at.begin);
    return std::move(rejection).fix(at, fmt::format("cast<{}>({})", cpp_name(type), words));
}

std::vector<Expr> Algorithm::coordinates(OriginId origin, const std::string& name, int dimensions,
                                         std::vector<Expr> args) {
    expand_placeholder(args, dimensions + 1 - static_cast<int>(args.size()));
    if (static_cast<int>(args.size()) != dimensions) {
        throw Rejection(ir().span(origin), "'{}' has {} dimension{}, but is given {} ind{} here", name, dimensions,
                        dimensions == 1 ? "" : "s", args.size(), args.size() == 1 ? "ex" : "ices");
    }
    for (size_t i = 0; i < args.size(); i++) {
        if (!represents(Type::index(), args[i]->type)) {
            throw with_cast(Rejection(span(args[i]), "index {} of '{}' is {}, but an index must fit in int32", i + 1,
                                      name, to_string(args[i]->type)),
                            args[i], origin, Type::index());
        }
        args[i] = Writer(*this, origin).cast(Type::index(), args[i]);
    }
    return args;
}

Tuple Algorithm::call(OriginId origin, FuncId func, std::vector<Expr> args) {
    const Func& f = pipeline_.funcs[func];
    if (f.stages.empty()) {
        throw with_namesake(Rejection(ir().span(origin), "'{}' is called before it is defined", f.name)
                                .note(ir().span(f.origin), "it is declared here")
                                .note({}, "a Func's first definition must come before all that read it; only its "
                                          "updates may read the Func itself"),
                            func);
    }
    args = coordinates(origin, f.name, static_cast<int>(f.args.size()), std::move(args));
    Tuple values;
    for (const Type type : f.types) {
        values.push_back(node(origin, Op::Call, type, args, call_payload(func, static_cast<int>(values.size()))));
    }
    return values;
}

Expr Algorithm::load(OriginId origin, BufferId buffer, std::vector<Expr> args) {
    const BufferInfo& info = ir().buffers[buffer];
    args = coordinates(origin, info.name, static_cast<int>(info.dimensions.size()), std::move(args));
    return node(origin, Op::Load, info.type, args, buffer.index);
}

} // namespace lw
