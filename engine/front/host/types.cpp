#include "engine/front/host/types.h"

#include "engine/base/diagnostics.h"

#include <array>

namespace lw::front {
namespace {

HostType vector_type(const HostType* element) {
    return {.kind = Kind::Vector,
            .name = "vector<" + element->name + ">",
            .arguments = {element},
            .owners = {"vector", "sequence"}};
}

/// The types that every document shares.
class SharedTypes {
public:
    SharedTypes() {
        add_plain(Kind::Void, "void");
        add_plain(Kind::Null, "nullptr_t");
        add_plain(Kind::Text, "const char*");
        add_plain(Kind::String, "string", {"string"});
        add_plain(Kind::Callable, "function");
        add_plain(Kind::Braces, "a braced list");
        add_plain(Kind::Stream, "ostream", {"ostream"});
        add_plain(Kind::Expr, "Expr", {"Expr"});
        add_plain(Kind::Var, "Var", {"Var"});
        add_plain(Kind::RVar, "RVar", {"RVar"});
        add_plain(Kind::VarOrRVar, "VarOrRVar", {"VarOrRVar"});
        add_plain(Kind::RDom, "RDom", {"RDom"});
        add_plain(Kind::Func, "Func", {"Func", "Stage"});
        add_plain(Kind::FuncRef, "FuncRef", {"FuncRef"});
        all.push_back({.kind = Kind::FuncRef, .name = "FuncTupleElementRef", .owners = {"FuncTupleElementRef"}});
        all.push_back({.kind = Kind::Func, .name = "Function", .owners = {"Function"}});
        add_plain(Kind::Tuple, "Tuple", {"Tuple"});
        add_plain(Kind::Stage, "Stage", {"Stage"});
        add_plain(Kind::Type, "Type", {"Type"});
        add_plain(Kind::Target, "Target", {"Target"});
        add_plain(Kind::LoopLevel, "LoopLevel", {"LoopLevel"});
        add_plain(Kind::Range, "Range", {"Range"}).arguments = {plain(Kind::Expr), plain(Kind::Expr)};
        add_plain(Kind::Dimension, "Dimension", {"Dimension"});
        add_plain(Kind::ImageParam, "ImageParam", {"ImageParam", "OutputImageParam"});
        add_plain(Kind::OutputImageParam, "OutputImageParam", {"OutputImageParam"});
        add_plain(Kind::GeneratorContext, "GeneratorContext", {"GeneratorContext"});
        add_plain(Kind::Pipeline, "Pipeline", {"Pipeline"});
        add_plain(Kind::Buffer, "Buffer", {"Buffer"});
        add_plain(Kind::BufferDimension, "Buffer::Dimension", {"Buffer::Dimension"});
        add_plain(Kind::Generator, "Generator");
        add_plain(Kind::Any, "any");
        add_plain(Kind::AnyNumber, "number");
        add_plain(Kind::Operand, "Expr|int");
        add_numbers();
        add_schedule_types();
        for (const char* name : {"Feature", "Arch", "OS", "Processor", "halide_type_code_t"}) {
            all.push_back({.kind = Kind::Enum, .name = name, .owners = {"Target"}});
        }
        for (const Kind element :
             {Kind::Expr, Kind::Var, Kind::RVar, Kind::VarOrRVar, Kind::Range, Kind::Tuple, Kind::Type}) {
            all.push_back(vector_type(plain(element)));
        }
        all.push_back(vector_type(numbers[slot(Type::index())]));
    }

    const HostType* plain(Kind kind) const { return plain_[static_cast<size_t>(kind)]; }
    static size_t slot(Type type) { return static_cast<size_t>(type.code) * 9 + type.bits / 8; }

    std::deque<HostType> all;
    std::array<const HostType*, 36> numbers{};
    const HostType* character = nullptr;

private:
    HostType& add_plain(Kind kind, const char* name, std::vector<std::string_view> owners = {}) {
        all.push_back({.kind = kind, .name = name, .owners = std::move(owners)});
        plain_[static_cast<size_t>(kind)] = &all.back();
        return all.back();
    }

    void add_schedule_types() {
        add_plain(Kind::EvictionKey, "EvictionKey", {"EvictionKey"});
        const auto add_enum = [&](const char* name) {
            return &all.emplace_back(HostType{.kind = Kind::Enum, .name = name, .owners = {name}, .is_scoped = true});
        };
        const auto add_list_of_pairs = [&](const HostType* first, const HostType* second) {
            all.push_back({.kind = Kind::Pair,
                           .name = fmt::format("pair<{}, {}>", first->name, second->name),
                           .arguments = {first, second},
                           .owners = {"pair"}});
            all.push_back(vector_type(&all.back()));
        };
        for (const char* name : {"Partition", "MemoryType", "DeviceAPI", "PrefetchBoundStrategy"}) {
            add_enum(name);
        }
        all.push_back(vector_type(add_enum("TailStrategy")));
        all.push_back(vector_type(plain(Kind::Func)));
        add_list_of_pairs(plain(Kind::VarOrRVar), add_enum("LoopAlignStrategy"));
        add_list_of_pairs(plain(Kind::RVar), plain(Kind::Var));
    }

    void add_numbers() {
        const auto add = [&](Type type, std::string name) {
            return &all.emplace_back(HostType{Kind::Number, std::move(name), type});
        };
        for (const int bits : {8, 16, 32, 64}) {
            for (const Type type : {Type::signed_int(bits), Type::unsigned_int(bits)}) {
                numbers[slot(type)] = add(type, type == Type::index() ? "int" : to_string(type) + "_t");
            }
        }
        numbers[slot(Type::floating(32))] = add(Type::floating(32), "float");
        numbers[slot(Type::floating(64))] = add(Type::floating(64), "double");
        numbers[slot(Type::boolean())] = add(Type::boolean(), "bool");
        character = add(Type::signed_int(8), "char");
    }

    std::array<const HostType*, static_cast<size_t>(Kind::Operand) + 1> plain_{};
};

const SharedTypes& shared_types() {
    static const SharedTypes types;
    return types;
}

} // namespace

const HostType* plain_type(Kind kind) {
    return shared_types().plain(kind);
}

const HostType* number_type(Type type) {
    return shared_types().numbers[SharedTypes::slot(type)];
}

const HostType* char_type() {
    return shared_types().character;
}

const HostType* keyword_type(std::string_view name) {
    if (name == "int32_t") {
        return int_type();
    }
    for (const HostType* type : shared_types().numbers) {
        if (type && type->name == name) {
            return type;
        }
    }
    return nullptr;
}

const HostType* type_named(std::string_view name) {
    name = name == "text" ? "const char*" : name;
    name = name == "Region" ? "vector<Range>" : name == "size_t" ? "uint64_t" : name;
    // In a row, a comma and a space end the parameter.
    std::string spaced(name);
    if (const size_t comma = spaced.find(','); comma != std::string::npos) {
        spaced.insert(comma + 1, " ");
    }
    for (const HostType& type : shared_types().all) {
        if (type.name == spaced) {
            return &type;
        }
    }
    return nullptr;
}

const HostType* promoted_type(const HostType* type) {
    return type->number.bits < 32 ? int_type() : number_type(type->number);
}

const HostType* common_type(const HostType* a, const HostType* b) {
    a = promoted_type(a);
    b = promoted_type(b);
    if (a->number.is_float() != b->number.is_float()) {
        return a->number.is_float() ? a : b;
    }
    if (a->number.bits != b->number.bits) {
        return a->number.bits > b->number.bits ? a : b;
    }
    return a->number.is_uint() ? a : b;
}

const HostType* TypeTable::intern(HostType type) {
    // Names only serve messages, and those of nested types would grow without limit.
    constexpr size_t longest_name = 200;
    if (type.name.size() > longest_name) {
        type.name.replace(longest_name, std::string::npos, "...");
    }
    for (const std::deque<HostType>* list : {&shared_types().all, &std::as_const(structural_)}) {
        for (const HostType& known : *list) {
            if (known.kind == type.kind && known.arguments == type.arguments && known.name == type.name) {
                return &known;
            }
        }
    }
    return &structural_.emplace_back(std::move(type));
}

const HostType* TypeTable::pointer_to(const HostType* element) {
    // A `FILE*` is a stream.
    if (element->name == "FILE" && !element->definition) {
        return plain_type(Kind::Stream);
    }
    return element == char_type() ? plain_type(Kind::Text) : iterator_of(element);
}

const HostType* TypeTable::iterator_of(const HostType* element) {
    const auto [known, is_new] = iterators_.try_emplace(element);
    if (is_new) {
        known->second = intern({.kind = Kind::Pointer, .name = element->name + "*", .arguments = {element}});
    }
    return known->second;
}

const HostType* TypeTable::vector_of(const HostType* element) {
    return intern(vector_type(element));
}

const HostType* TypeTable::array_of(const HostType* element, int64_t length, bool is_standard) {
    HostType type{.kind = Kind::Array, .arguments = {element}, .length = length};
    if (is_standard) {
        type.name = fmt::format("array<{}, {}>", element->name, length);
        type.owners = {"array", "sequence"};
    } else {
        type.name = length < 0 ? element->name + "[]" : fmt::format("{}[{}]", element->name, length);
    }
    return intern(std::move(type));
}

const HostType* TypeTable::tuple_of(std::string_view name, std::vector<const HostType*> elements) {
    std::string list;
    for (const HostType* element : elements) {
        list.append(list.empty() ? "" : ", ").append(element->name);
    }
    return intern({.kind = Kind::Pair,
                   .name = fmt::format("{}<{}>", name, list),
                   .arguments = std::move(elements),
                   .owners = {name}});
}

} // namespace lw::front
