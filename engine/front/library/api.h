#pragma once

// The table of all that a document can use without declaring it: Halide's API and the parts of the standard library.
// One row gives the interpreter a name, its parameters and its meaning, and gives the editor its help.

#include "engine/front/host/value.h"

namespace lw::front {

class Builder;
class Interpreter;
struct ApiEntry;

/// A call of a row of the table. The arguments have been converted to the row's parameters.
struct Call {
    Interpreter& interpreter;
    Builder& builder;
    const ApiEntry& entry;
    Span span;
    /// Of the name alone.
    Span name_span;
    Value self;
    /// That of `self`, or the one being constructed.
    const HostType* type = nullptr;
    Values args;
    TemplateArguments template_arguments;

    bool has(size_t index) const { return index < args.size(); }
    int64_t integer(size_t index) const { return args[index]->number.payload; }
    double real(size_t index) const { return args[index]->number.to_double(); }
    const std::string& text(size_t index) const { return args[index]->text; }
    /// Throws if it is undefined.
    Expr expr(size_t index) const;
    /// An argument that is a Halide `Type`. Throws if no Expr can have it.
    Type type_at(size_t index) const;
    /// The `T` of `cast<T>`.
    Type template_type() const;

    Value give(Expr e) const;
    Value give(Type value) const;
    Value give(Scalar value) const;
    Value give(std::string text) const;
    Value give_bool(bool value) const;
    Value give_int(int64_t value) const;
    Value give_size(size_t value) const;
    Value give_nothing() const;
    /// A Var, Func or the like that stands for entry `index` of its table.
    Value give_handle(const HostType* of, int32_t index) const;
};

/// What the table is given to make a type.
struct TypeRequest {
    const ApiEntry& entry;
    TypeTable& types;
    const TemplateArguments& arguments;
    Span span;

    /// Throws unless the argument is there and is a type.
    const HostType* type_at(size_t index) const;
};

struct ApiEntry {
    /// A class, a namespace, `C` for the C library, or empty for namespace `Halide`. A constructor has its owner's
    /// name.
    std::string_view owner;
    std::string_view name;
    /// `(Type name, Type name = default, Type... rest)`, after `<T>` or `static` where those apply. A parameter of type
    /// `T` has the element type of its object. It is empty for a constant, and `field` for a field.
    /// For a type it shows the template's parameters, if any.
    std::string_view parameters;
    std::string_view help;
    Value (*run)(Call&) = nullptr;
    const HostType* (*make_type)(const TypeRequest&) = nullptr;
};

/// A row that can be called, with its parameters parsed.
struct ApiOverload {
    const ApiEntry* entry = nullptr;
    /// Null for `T`.
    std::vector<const HostType*> parameters;
    size_t required = 0;
    bool is_variadic = false;
    bool needs_object = false;
    size_t least_template_arguments = 0;
    size_t most_template_arguments = 0;
};

/// All rows of one owner and name.
struct ApiName {
    std::string_view owner;
    std::string_view name;
    std::vector<const ApiOverload*> overloads;
    const ApiEntry* constant = nullptr;
    const ApiEntry* type = nullptr;
    /// Of a name of the standard library that is written in C++: its declaration, which is run when it is first used.
    std::string_view source;
    /// Why it is not supported, if it is not and there is more to say.
    std::string_view reason;

    bool is_supported() const { return !overloads.empty() || constant || type || !source.empty(); }
};

/// That of the first owner that supports the name, or else of the first that has it.
const ApiName* find_api(std::span<const std::string_view> owners, std::string_view name);
void list_api(std::span<const std::string_view> owners, std::vector<std::string>& out);
/// Every row, in the table's order.
std::span<const ApiEntry* const> api_rows();
/// Throws, with its name, for what Halide or C++ has and we do not.
void require_supported(const ApiName& api, Span span);
bool is_library_type(std::string_view name);
const HostType* make_library_type(const ApiEntry& entry, TypeTable& types, const TemplateArguments& arguments,
                                  Span span);
/// For a row whose type has the row's own name and no arguments.
const HostType* type_of_that_name(const TypeRequest& request);
/// What a function gives for a first argument of this type, where no argument is an Expr. Nothing if it is not known.
const HostType* library_result_type(const ApiName& api, const HostType* first);

// The parts of the table, one to a file.
using ApiRows = std::span<const ApiEntry>;
ApiRows expr_api();
ApiRows integer_api();
ApiRows internal_api();
ApiRows type_api();
ApiRows var_api();
ApiRows func_api();
ApiRows tuple_api();
ApiRows helper_api();
ApiRows effect_api();
ApiRows loops_api();
ApiRows gpu_api();
ApiRows levels_api();
ApiRows storage_api();
ApiRows stages_api();
ApiRows port_api();
ApiRows image_api();
ApiRows scalar_api();
ApiRows buffer_shape_api();
ApiRows buffer_element_api();
ApiRows generator_param_api();
ApiRows generator_api();
ApiRows inner_generator_api();
ApiRows registration_api();
ApiRows stub_api();
ApiRows introspection_api();
ApiRows older_api();
ApiRows target_api();
ApiRows run_api();
ApiRows report_api();
ApiRows tools_api();
ApiRows container_api();
ApiRows map_api();
ApiRows numeric_api();
ApiRows rand_api();
ApiRows text_api();
ApiRows stream_api();
ApiRows trait_api();

/// Names that exist and that are refused, separated by spaces. A row of the same owner and name overrides that.
struct MissingNames {
    std::string_view owner;
    std::string_view names;
    std::string_view reason;
};

std::span<const MissingNames> missing_api();

} // namespace lw::front
