#pragma once

#include <fmt/format.h>

#include <random>
#include <string>
#include <vector>

namespace lw {

/// Writes one random program.
class ProgramWriter {
public:
    explicit ProgramWriter(uint64_t seed) : random_(seed) {}

    std::string program();

private:
    /// An expression or variable that is a number.
    struct Number {
        std::string text;
        /// It may be a float, so not every operator and conversion is defined for it.
        bool is_real = false;
    };

    struct Variable {
        enum class Kind : uint8_t { Number, Constant, Sequence, Vector, Map, Text, Object, Function };
        Kind kind = Kind::Number;
        std::string name;
        /// Of the number or the elements.
        std::string type;
        /// Of an Object.
        int of_class = 0;
    };
    using Kind = Variable::Kind;

    struct Class {
        int base = -1;
        /// With those of its bases.
        std::vector<Variable> fields;
    };

    int below(int limit) { return static_cast<int>(random_() % limit); }
    bool chance(int percent) { return below(100) < percent; }
    template <typename T>
    T any(const std::vector<T>& choices) {
        return choices[below(static_cast<int>(choices.size()))];
    }
    std::string any_of(const std::vector<std::string>& choices) { return any(choices); }
    std::string fresh(const char* stem) { return fmt::format("{}{}", stem, names_++); }
    const Variable* find(Kind kind);

    // expressions.cpp
    std::string number_type();
    static bool is_real(const std::string& type) { return type == "float" || type == "double" || type == "T"; }
    Number literal();
    /// One that can be assigned to, or an empty one.
    Number place(int depth);
    Number number(int depth);
    Number operation(int depth);
    Number call(int depth);
    Number question(int depth);
    /// One that every type of number can take.
    std::string fitting(int depth);
    std::string integer(int depth);
    std::string object_argument(const Variable& object);

    // statements.cpp
    std::string block(int statements, int depth);
    std::string statement(int depth);
    std::string declaration();
    std::string object_declaration();
    std::string assignment();
    std::string control(int depth);
    std::string container_change();
    std::string object_change();
    std::string report(const Variable& variable);

    // random_program.cpp
    std::string overloads();
    std::string class_definition();
    std::string class_overloads();
    std::string templates();
    std::string function();
    /// A body that returns a number, with these variables in scope.
    std::string pure_body(std::vector<Variable> variables);
    int ancestor(int of_class);

    std::mt19937_64 random_;
    int names_ = 0;
    std::vector<Variable> variables_;
    std::vector<Class> classes_;
    /// Each takes two numbers of any type.
    std::vector<std::string> functions_;
    bool has_templates_ = false;
    bool has_class_overloads_ = false;
};

} // namespace lw
