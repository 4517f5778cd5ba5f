#include "engine/front/library/older_spellings.h"

#include "engine/front/library/algorithm/rows.h"

#include <algorithm>

namespace lw::front {
namespace {

std::string words_at(const Call& c, Span span) {
    return span ? c.builder.result.sources[span.file].text().substr(span.begin, span.end - span.begin) : "";
}

/// From the method's name to its closing parenthesis.
Span method_span(const Call& c) {
    return c.name_span.file == c.span.file && c.name_span.begin <= c.span.end
               ? Span{c.span.file, c.name_span.begin, c.span.end}
               : c.name_span;
}

/// Whether the arguments stand in the text one after the other, so that a fix can be put together from them.
bool is_written_out(const Call& c) {
    uint32_t at = c.name_span.end;
    return std::ranges::all_of(c.args, [&](const Value& arg) {
        return arg.span.file == c.name_span.file && arg.span.begin > std::exchange(at, arg.span.end) &&
               arg.span.end < c.span.end;
    });
}

std::string arguments_from(const Call& c, size_t first, size_t end) {
    std::string list;
    for (size_t i = first; i < end; i++) {
        list.append(i == first ? "" : ", ").append(words_at(c, c.args[i].span));
    }
    return list;
}

/// Today's form of the call, from its name on, is also the fix.
void notice_rewritten(const Call& c, const std::string& today) {
    notice_older(c.builder, method_span(c), fmt::format("this form of '{}'", c.entry.name), today,
                 is_written_out(c) ? std::optional(today) : std::nullopt);
}

Value call_today(const Call& c, const Value& object, std::string_view method, Values args) {
    return c.interpreter.call_method(object, {method, c.name_span}, std::move(args), c.span);
}

constexpr std::pair<std::string_view, std::string_view> renamed_methods[] = {
    {"estimate", "set_estimate"},   {"set_bounds_estimate", "set_estimate"},
    {"output_type", "type"},        {"output_types", "types"},
    {"dims", "dimensions"},         {"cuda_blocks", "gpu_blocks"},
    {"cuda_threads", "gpu_threads"}};

Value call_renamed(Call& c) {
    const std::string_view today =
        std::ranges::find(renamed_methods, c.entry.name, &std::pair<std::string_view, std::string_view>::first)->second;
    notice_renamed(c, today);
    return call_today(c, c.self, today, c.args);
}

/// `input.set_stride(0, 3)`, `input.extent(1)` and their kin, which now belong to a dimension.
Value call_on_dimension(Call& c) {
    notice_rewritten(
        c, fmt::format("dim({}).{}({})", arguments_from(c, 0, 1), c.entry.name, arguments_from(c, 1, c.args.size())));
    const Value dimension = call_today(c, c.self, "dim", {c.args[0]});
    const Value result = call_today(c, dimension, c.entry.name, Values(c.args.begin() + 1, c.args.end()));
    return c.has(1) ? c.self : result;
}

Value realize_with_flat_sizes(Call& c) {
    const auto sizes = static_cast<size_t>(std::ranges::count(c.args, Kind::Number, &Value::kind));
    notice_rewritten(c, fmt::format("realize({{{}}}{}{})", arguments_from(c, 0, sizes), c.has(sizes) ? ", " : "",
                                    arguments_from(c, sizes, c.args.size())));
    Values args{c.interpreter.make(c.interpreter.types().vector_of(int_type()), c.span)};
    for (const Value& arg : c.args) {
        if (arg.kind() == Kind::Number) {
            args[0]->parts.push_back(c.interpreter.own(arg));
        } else {
            args.push_back(arg);
        }
    }
    return call_today(c, c.self, "realize", std::move(args));
}

Value prefetch_in_one_loop(Call& c) {
    notice_rewritten(c, fmt::format("prefetch({}, {})", arguments_from(c, 0, 2), arguments_from(c, 1, c.args.size())));
    Values args = c.args;
    args.insert(args.begin() + 1, c.args[1]);
    return call_today(c, c.self, "prefetch", std::move(args));
}

/// The loops of the older `gpu_tile` had fixed names.
Value fixed_gpu_loop(const Call& c, std::string_view kind, size_t axis) {
    const std::string name = fmt::format("__{}_id_{}", kind, "xyz"[axis]);
    return c.give_handle(plain_type(Kind::Var),
                         c.builder.algorithm.named_var(name, VarRole::Pure, c.builder.origin(c.span)).index);
}

Value fixed_gpu_level(Call& c) {
    const bool is_block = c.entry.name == "gpu_blocks";
    notice_older(
        c.builder, c.span, fmt::format("'Var::{}()'", c.entry.name),
        fmt::format("the Var that gpu_tile is given for its innermost {} loop", is_block ? "block" : "thread"));
    return fixed_gpu_loop(c, is_block ? "block" : "thread", 0);
}

Value tile_without_names(Call& c) {
    const auto axes = static_cast<size_t>(std::ranges::count(c.args, Kind::VarOrRVar, &Value::kind));
    const std::string_view names[] = {"xo, xi", "xo, yo, xi, yi", "xo, yo, zo, xi, yi, zi"};
    notice_older(c.builder, method_span(c), fmt::format("'{}' without names for its new loops", c.entry.name),
                 fmt::format("gpu_tile({}, {}, {})", arguments_from(c, 0, axes), names[axes - 1],
                             arguments_from(c, axes, c.args.size())));
    Values args = c.args;
    for (size_t i = 0; i < 2 * axes; i++) {
        args.insert(args.begin() + static_cast<ptrdiff_t>(axes + i),
                    fixed_gpu_loop(c, i < axes ? "block" : "thread", i % axes));
    }
    return call_today(c, c.self, "gpu_tile", std::move(args));
}

constexpr std::string_view image_owner = "Image";

const HostType* library_type_named(TypeTable& types, std::string_view name, const TemplateArguments& arguments,
                                   Span span) {
    const std::string_view halide;
    return make_library_type(*find_api({&halide, 1}, name)->type, types, arguments, span);
}

/// A type of its own, so that making one gets the notice. What is made is a Buffer.
const HostType* image_type(const TypeRequest& r) {
    HostType type = *library_type_named(r.types, "Buffer", r.arguments, r.span);
    type.name = fmt::format("Image<{}>", type.element()->name);
    type.owners.insert(type.owners.begin(), image_owner);
    return r.types.intern(std::move(type));
}

Value make_image(Call& c) {
    return c.interpreter.construct(buffer_for_image(c.interpreter, c.builder, c.type, c.span), c.args, c.span);
}

/// A type of its own for the same reason. What is made is a GeneratorParam.
const HostType* schedule_param_type(const TypeRequest& r) {
    HostType type = *library_type_named(r.types, "GeneratorParam", r.arguments, r.span);
    type.name = fmt::format("ScheduleParam<{}>", type.element()->name);
    type.owners.insert(type.owners.begin(), "ScheduleParam");
    return r.types.intern(std::move(type));
}

Value make_schedule_param(Call& c) {
    const HostType* today = library_type_named(c.interpreter.types(), "GeneratorParam", {{c.type->element()}}, c.span);
    notice_older(c.builder, c.span, fmt::format("'{}'", c.type->name), fmt::format("'{}'", today->name));
    Values args = c.args;
    if (!c.has(1)) {
        args.push_back(c.interpreter.construct(c.type->element(), {}, c.span));
    }
    return c.interpreter.construct(today, std::move(args), c.span);
}

constexpr std::string_view on_dimension_help = "The older spelling of the same method of dim(index).";
constexpr std::string_view flat_sizes_help = "The older spelling of its sizes, without braces.";
constexpr std::string_view unnamed_tile_help = "The older spelling of gpu_tile, without names for the new loops.";
constexpr std::string_view fixed_level_help = "The innermost block or thread loop of that older gpu_tile.";

constexpr ApiEntry older_rows[] = {
    {"", "Image", "<T>", "The older spelling of Buffer<T>.", nullptr, image_type},
    {"Image", "Image", "(any... as_for_a_Buffer)", "The older spelling of Buffer<T>.", make_image},
    {"", "ScheduleParam", "<T>", "The older spelling of a GeneratorParam<T> for a schedule.", nullptr,
     schedule_param_type},
    {"ScheduleParam", "ScheduleParam", "(string name, any... as_for_a_GeneratorParam)",
     "The older spelling of a GeneratorParam<T> for a schedule.", make_schedule_param},
    {"Func", "estimate", "(Var var, Expr min, Expr extent)", "The older spelling of `set_estimate`.", call_renamed},
    {"InputBuffer", "estimate", "(Var var, Expr min, Expr extent)", "The older spelling of `set_estimate`.",
     call_renamed},
    {"Dimension", "set_bounds_estimate", "(Expr min, Expr extent)", "The older spelling of `set_estimate`.",
     call_renamed},
    {"Func", "output_type", "()", "The older spelling of `type`.", call_renamed},
    {"Func", "output_types", "()", "The older spelling of `types`.", call_renamed},
    {"Port", "dims", "()", "The older spelling of `dimensions`.", call_renamed},
    {"OutputImageParam", "min", "(int index)", on_dimension_help, call_on_dimension},
    {"OutputImageParam", "extent", "(int index)", on_dimension_help, call_on_dimension},
    {"OutputImageParam", "stride", "(int index)", on_dimension_help, call_on_dimension},
    {"OutputImageParam", "set_min", "(int index, Expr min)", on_dimension_help, call_on_dimension},
    {"OutputImageParam", "set_extent", "(int index, Expr extent)", on_dimension_help, call_on_dimension},
    {"OutputImageParam", "set_stride", "(int index, Expr stride)", on_dimension_help, call_on_dimension},
    {"OutputImageParam", "set_bounds", "(int index, Expr min, Expr extent)", on_dimension_help, call_on_dimension},
    {"Stage", "prefetch", "(Func source, VarOrRVar at, Expr offset = 1, PrefetchBoundStrategy bounds = GuardWithIf)",
     "The older spelling of `prefetch`, in which `from` is `at`.", prefetch_in_one_loop},
    {"Stage", "cuda_blocks", "(VarOrRVar loop, VarOrRVar... more)", "The older spelling of `gpu_blocks`.",
     call_renamed},
    {"Stage", "cuda_threads", "(VarOrRVar loop, VarOrRVar... more)", "The older spelling of `gpu_threads`.",
     call_renamed},
    {"Var", "gpu_blocks", "static ()", fixed_level_help, fixed_gpu_level},
    {"Var", "gpu_threads", "static ()", fixed_level_help, fixed_gpu_level},
};

/// Their sizes were C++ numbers, which keeps these apart from today's forms with too few arguments.
constexpr std::string_view unnamed_tile_forms[] = {
    "(VarOrRVar x, int width, TailStrategy tail = Auto, DeviceAPI api = Default_GPU)",
    "(VarOrRVar x, VarOrRVar y, int width, int height, TailStrategy tail = Auto, DeviceAPI api = Default_GPU)",
    "(VarOrRVar x, VarOrRVar y, VarOrRVar z, int width, int height, int depth, TailStrategy tail = Auto, "
    "DeviceAPI api = Default_GPU)"};

constexpr std::string_view flat_size_forms[] = {
    "(int width, Target target = current)", "(int width, int height, Target target = current)",
    "(int width, int height, int channels, Target target = current)",
    "(int width, int height, int channels, int frames, Target target = current)"};

} // namespace

void notice_older(Builder& builder, Span span, std::string_view old, std::string_view today,
                  std::optional<std::string> replacement) {
    Diagnostic notice{Severity::Notice, span,
                      fmt::format("{} is from an older Halide; today's form is {}", old, today)};
    if (replacement && span) {
        notice.fix(span, std::move(*replacement));
    }
    builder.warn(std::move(notice));
}

void notice_renamed(const Call& c, std::string_view today) {
    notice_older(c.builder, c.name_span, fmt::format("'{}'", c.entry.name), fmt::format("'{}'", today),
                 words_at(c, c.name_span) == c.entry.name ? std::optional(std::string(today)) : std::nullopt);
}

void notice_flat_region(const Call& c, size_t first) {
    const Span span = is_written_out(c) ? join(c.args[first].span, c.args.back().span) : c.span;
    std::string region;
    for (size_t i = first; c.has(i + 1); i += 2) {
        region += fmt::format("{}{{{}}}", i == first ? "" : ", ", arguments_from(c, i, i + 2));
    }
    notice_older(c.builder, span, "a region without braces", "{{min, extent}, ...}",
                 is_written_out(c) ? std::optional("{" + region + "}") : std::nullopt);
}

bool is_older_region(const HostType* from, const HostType* to) {
    const HostType* expr = plain_type(Kind::Expr);
    return from->is(Kind::Vector) && to->element()->is(Kind::Range) && from->element()->is(Kind::Pair) &&
           from->element()->arguments == std::vector{expr, expr};
}

Value region_from_pairs(Interpreter& interpreter, Builder& builder, const Value& pairs, const HostType* region) {
    notice_older(builder, pairs.span, "a vector of pairs as a region", "'Region', a vector of 'Range'");
    Value result = interpreter.make(region, pairs.span);
    for (const Ref& pair : pairs->parts) {
        const Values ends{{pair->parts[0], pairs.span, true}, {pair->parts[1], pairs.span, true}};
        result->parts.push_back(interpreter.construct(region->element(), ends, pairs.span).object);
    }
    return result;
}

const HostType* buffer_for_image(Interpreter& interpreter, Builder& builder, const HostType* type, Span span) {
    if (type->owners.empty() || type->owners[0] != image_owner) {
        return nullptr;
    }
    const HostType* buffer = library_type_named(interpreter.types(), "Buffer", {{type->element()}}, span);
    notice_older(builder, span, fmt::format("'{}'", type->name), fmt::format("'{}'", buffer->name));
    return buffer;
}

ApiRows older_api() {
    static const std::vector<ApiEntry> rows = [] {
        std::vector<ApiEntry> all(std::begin(older_rows), std::end(older_rows));
        for (const std::string_view name : {"gpu_tile", "cuda_tile"}) {
            for (const std::string_view form : unnamed_tile_forms) {
                all.push_back({"Stage", name, form, unnamed_tile_help, tile_without_names});
            }
        }
        for (const std::string_view owner : {"Func", "Pipeline"}) {
            for (const std::string_view form : flat_size_forms) {
                all.push_back({owner, "realize", form, flat_sizes_help, realize_with_flat_sizes});
            }
        }
        return all;
    }();
    return rows;
}

} // namespace lw::front
