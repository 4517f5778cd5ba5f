#include "engine/front/library/schedule/visible_names.h"

#include "engine/front/host/scope.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/generators/inner_ports.h"
#include "engine/front/library/interface/interface.h"
#include "engine/pipeline/schedule/spelling.h"

#include <algorithm>

namespace lw::front {
namespace {

/// An object and the C++ that reaches it.
struct Reachable {
    const Object* object = nullptr;
    std::string text;
    /// Of a variable, as against a part of one.
    Span declared;
    bool is_const = false;
};

/// Where the outermost running function made its last definition.
Span end_of_algorithm(const Pipeline& pipeline) {
    OriginId origin;
    for (const Stage& stage : pipeline.stages) {
        if (const Func& func = pipeline.funcs[stage.func]; !stage.general && !func.made_by && !func.input) {
            origin = stage.origin;
        }
    }
    while (origin && pipeline.ir->origins[origin].caller) {
        origin = pipeline.ir->origins[origin].caller;
    }
    return pipeline.ir->span(origin);
}

std::string literal_of(const Object& object) {
    if (object.type->is(Kind::String)) {
        return string_literal(object.text);
    }
    if (!object.type->is(Kind::Number) || object.type->number.is_float()) {
        return {};
    }
    const int64_t value = object.number.payload;
    return object.type->number.is_bool() ? fmt::format("{}", value != 0) : std::to_string(value);
}

/// The generator that a pointer or a smart pointer leads to, if it does.
Ref generator_behind(const Object& object) {
    if (const auto* pointee = std::any_cast<Pointee>(&object.extra)) {
        Ref target = pointee->target.lock();
        return target && target->type->is(Kind::Class) && target->type->definition->is_generator ? target : nullptr;
    }
    const bool is_smart = object.type->name.starts_with("unique_ptr<") || object.type->name.starts_with("shared_ptr<");
    return is_smart && !object.parts.empty() ? generator_behind(*object.parts[0]) : nullptr;
}

class NameFinder {
public:
    /// Leaves out the variables that are declared after `last_definition`, if there is one.
    NameFinder(const Builder& builder, Span last_definition) : builder_(builder), last_definition_(last_definition) {}

    /// Variables come before their parts, so that each thing gets its plainest name.
    SourceNames find(const Scope& innermost, const Ref& self) {
        names_.is_generator = self != nullptr;
        for (const Scope* scope = &innermost; scope; scope = scope->parent) {
            if (self && scope == &self->type->definition->scope) {
                add_members(*self);
            } else {
                add_variables(*scope);
            }
        }
        constexpr size_t most_objects = 10'000;
        for (size_t i = 0; i < queue_.size() && i < most_objects; i++) {
            visit(queue_[i]);
        }
        return std::move(names_);
    }

    /// After `find`.
    std::vector<Sight::Variable> variables() const {
        std::vector<Sight::Variable> found;
        for (const auto& [object, text, declared, is_const] : queue_) {
            if (declared) {
                found.push_back({text, declared, object->type->kind, object->index, literal_of(*object), is_const});
            }
        }
        return found;
    }

private:
    void add_variables(const Scope& scope) {
        std::vector<std::pair<std::string_view, const Entity*>> variables;
        for (const auto& [name, entity] : scope.names) {
            // What is declared after the algorithm belongs to the schedule, and goes when that is replaced.
            const bool is_late = entity.span.file == last_definition_.file && entity.span.begin > last_definition_.end;
            if (hidden_.insert(name).second && entity.is == Entity::Is::Variable && entity.object && !is_late) {
                variables.emplace_back(name, &entity);
            }
        }
        std::ranges::sort(variables, {},
                          [](const auto& variable) { return std::pair(variable.second->span.begin, variable.first); });
        for (const auto& [name, entity] : variables) {
            queue_.push_back({entity->object.get(), std::string(name), entity->span, entity->type.is_const});
        }
    }

    template <typename Visit>
    static void for_each_field(const Object& object, const Visit& visit) {
        const std::vector<Class::Field>& fields = object.type->definition->fields;
        for (size_t i = 0; i < fields.size() && i < object.parts.size(); i++) {
            if (fields[i].syntax) {
                visit(fields[i].syntax->name.last(), *object.parts[i]);
            } else if (object.parts[i]->type->is(Kind::Class)) {
                for_each_field(*object.parts[i], visit);
            }
        }
    }

    void add_members(const Object& self) {
        for_each_field(self, [&](const NamePart& name, const Object& field) {
            const bool is_plain = hidden_.insert(name.text).second;
            queue_.push_back({&field, fmt::format("{}{}", is_plain ? "" : "this->", name.text), name.span});
        });
    }

    void name_func(FuncId func, const std::string& text, bool is_port) {
        if (func && names_.funcs.try_emplace(func, text).second && is_port) {
            names_.ports.insert(func);
        }
    }

    void name_domain(const Object& domain, const std::string& text) {
        const std::vector<ReductionVar>& vars = builder_.algorithm.domain({domain.index});
        for (size_t d = 0; d < vars.size(); d++) {
            names_.vars.try_emplace(vars[d].var, vars.size() == 1 ? text
                                                 : d < 4          ? fmt::format("{}.{}", text, "xyzw"[d])
                                                                  : fmt::format("{}[{}]", text, d));
        }
    }

    void name_handle(const Object& object, const std::string& text) {
        const Pipeline& pipeline = builder_.pipeline;
        switch (object.type->kind) {
        case Kind::Func:
            name_func({object.index}, text, is_inner_port(object.type));
            break;
        case Kind::Output:
            name_func(builder_.outputs[object.index].func, text, true);
            if (object.type->name.starts_with("Output<Buffer")) {
                names_.output_buffers.try_emplace(builder_.outputs[object.index].func, text);
            }
            break;
        case Kind::Var:
        case Kind::RVar:
            names_.vars.try_emplace({object.index}, text);
            break;
        case Kind::RDom:
            name_domain(object, text);
            break;
        case Kind::Param:
            names_.vars.try_emplace(pipeline.scalar_inputs[object.index].var, text);
            break;
        case Kind::ImageParam:
            names_.buffers.try_emplace(pipeline.buffer_inputs[object.index].buffer, text);
            break;
        default:
            break;
        }
    }

    void visit(const Reachable& reachable) {
        const Object* object = reachable.object;
        const std::string& text = reachable.text;
        const HostType* type = object->type;
        if (const Ref generator = generator_behind(*object)) {
            // Its outputs are what is surely public.
            for_each_field(*generator, [&](const NamePart& name, const Object& field) {
                if (is_inner_port(field.type) && field.type->element()->is(Kind::Output)) {
                    queue_.push_back({&field, fmt::format("{}->{}", reachable.text, name.text)});
                }
            });
        } else if (type->is(Kind::Class)) {
            for_each_field(*object, [&](const NamePart& name, const Object& field) {
                // The library's own fields cannot be named, but a smart pointer is used like the pointer in it.
                if (!name.text.starts_with("__")) {
                    queue_.push_back({&field, fmt::format("{}.{}", reachable.text, name.text)});
                } else if (field.type->is(Kind::Pointer)) {
                    queue_.push_back({&field, reachable.text});
                }
            });
        } else if ((type->is_sequence() || type->is(Kind::PortArray)) && !type->element()->is_arithmetic()) {
            for (size_t i = 0; i < object->parts.size(); i++) {
                queue_.push_back({object->parts[i].get(), fmt::format("{}[{}]", text, i)});
            }
        } else if (object->index >= 0) {
            name_handle(*object, text);
        }
    }

    const Builder& builder_;
    const Span last_definition_;
    SourceNames names_;
    std::deque<Reachable> queue_;
    /// The names that an inner scope has taken.
    std::unordered_set<std::string_view> hidden_;
};

} // namespace

std::shared_ptr<const SourceNames> visible_names(const Builder& builder, const Scope& scope, const Ref& self) {
    SourceNames names = NameFinder(builder, end_of_algorithm(builder.pipeline)).find(scope, self);
    names.halide_names = builder.interface().halide_names;
    return std::make_shared<const SourceNames>(std::move(names));
}

const Sight::Variable* Sight::find(std::string_view name) const {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    return found == variables.end() ? nullptr : &*found;
}

std::string Sight::library_name(std::string_view name) const {
    return fmt::format("{}{}", plain_library_names.contains(name) ? "" : "Halide::", name);
}

Sight sight_from(const Builder& builder, const Scope& scope, const Ref& self) {
    NameFinder finder(builder, {});
    Sight sight{.names = finder.find(scope, self), .variables = finder.variables()};
    if (self) {
        sight.in_generator = self->type->definition->is_generator;
        sight.in_template = self->type->definition->origin != nullptr;
    }
    for (const std::string_view name : {"Var", "RVar", "RDom", "Func", "TailStrategy", "MemoryType", "Partition",
                                        "Float", "_0", "get_jit_target_from_environment"}) {
        if (const Entity::Is is = scope.look_up(name).is; is == Entity::Is::Library || is == Entity::Is::Type) {
            sight.plain_library_names.emplace(name);
        }
    }
    return sight;
}

} // namespace lw::front
