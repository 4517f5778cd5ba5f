#include "tests/property/host/writer.h"

namespace lw {

const ProgramWriter::Variable* ProgramWriter::find(Kind kind) {
    std::vector<const Variable*> found;
    for (const Variable& variable : variables_) {
        if (variable.kind == kind) {
            found.push_back(&variable);
        }
    }
    return found.empty() ? nullptr : any(found);
}

std::string ProgramWriter::number_type() {
    return any_of({"char", "int8_t", "uint8_t", "short", "uint16_t", "int", "int", "unsigned", "long", "size_t",
                   "uint64_t", "float", "double"});
}

ProgramWriter::Number ProgramWriter::literal() {
    if (chance(20)) {
        return {any_of({"0.5f", "2.75", "0.1f", "1e3", "3.f", "0.1", "16777217.0", "1e-3f", "0x1.8p1", "255.5f"}),
                true};
    }
    if (chance(50)) {
        return {std::to_string(below(20))};
    }
    return {any_of({"127",
                    "128",
                    "255",
                    "256",
                    "32767",
                    "65535u",
                    "2147483647",
                    "2147483648",
                    "0x80000000",
                    "0xffffffff",
                    "4294967296",
                    "1L",
                    "7u",
                    "3ul",
                    "0x7fffffffffffffff",
                    "0x8000000000000000",
                    "'a'",
                    "'\\xe9'",
                    "true",
                    "false",
                    "017",
                    "0b101",
                    "1'000",
                    "(-1)",
                    "(-128)",
                    "Small",
                    "Large"})};
}

ProgramWriter::Number ProgramWriter::place(int depth) {
    const Kind kind =
        depth <= 0 ? Kind::Number : any<Kind>({Kind::Number, Kind::Number, Kind::Sequence, Kind::Vector, Kind::Object});
    const Variable* found = find(kind);
    if (!found) {
        return {};
    }
    const Variable variable = *found;
    if (kind == Kind::Number) {
        return {variable.name, is_real(variable.type)};
    }
    if (kind == Kind::Object) {
        const Variable field = any(classes_[variable.of_class].fields);
        return {fmt::format(fmt::runtime(chance(70) ? "{}.{}" : "(&{})->{}"), variable.name, field.name),
                is_real(field.type)};
    }
    const std::string index = fmt::format("size_t({}) % std::size({})", integer(depth - 1), variable.name);
    const std::string form = any_of({"{0}[{1}]", "{0}[{1}]", "(*(std::begin({0}) + {1}))", "(&{0}[0])[{1}]"});
    return {fmt::format(fmt::runtime(form), variable.name, index), is_real(variable.type)};
}

std::string ProgramWriter::fitting(int depth) {
    const Number value = number(depth);
    return value.is_real ? fmt::format("fit({})", value.text) : value.text;
}

std::string ProgramWriter::integer(int depth) {
    const Number value = number(depth);
    return value.is_real ? fmt::format("int(fit({}))", value.text) : value.text;
}

ProgramWriter::Number ProgramWriter::operation(int depth) {
    const int choice = below(12);
    if (choice < 2) {
        const std::string left = integer(depth);
        const std::string form =
            any_of({"({} & {})", "({} | {})", "({} ^ {})", "({} << ({} & 15))", "({} >> ({} & 31))",
                    "({} % (({} & 15) + 1))", "({} % -(({} & 7) + 2))", "(~{} + {})"});
        return {fmt::format(fmt::runtime(form), left, integer(depth))};
    }
    if (choice < 4) {
        const std::string type = chance(10) ? "bool" : number_type();
        const std::string form = any_of({"static_cast<{}>({})", "(({}){})", "{}({})"});
        return {fmt::format(fmt::runtime(form), type, is_real(type) ? number(depth).text : fitting(depth)),
                is_real(type)};
    }
    const Number left = number(depth);
    if (choice == 4) {
        const std::string form = any_of({"({} / (({} & 15) + 1))", "({} / -(({} & 7) + 2))"});
        return {fmt::format(fmt::runtime(form), left.text, integer(depth)), left.is_real};
    }
    if (choice == 5) {
        return {fmt::format("({}{})", any_of({"-", "+", "!"}), left.text), left.is_real};
    }
    const Number right = number(depth);
    const bool is_either_real = left.is_real || right.is_real;
    if (choice == 6) {
        return {fmt::format("({} ? {} : {})", number(depth).text, left.text, right.text), is_either_real};
    }
    if (choice == 7) {
        return {
            fmt::format("({} {} {})", left.text, any_of({"<", ">", "<=", ">=", "==", "!=", "&&", "||"}), right.text)};
    }
    if (choice == 8) {
        const Number last = number(depth);
        const std::string form = any_of({"({} + {} * {})", "({} - {} - {})", "({} * {} - {})"});
        return {fmt::format(fmt::runtime(form), left.text, right.text, last.text), is_either_real || last.is_real};
    }
    return {fmt::format("({} {} {})", left.text, any_of({"+", "-", "*"}), right.text), is_either_real};
}

std::string ProgramWriter::object_argument(const Variable& object) {
    const std::string form =
        any_of({"{0}", "{0}", "C{1}({2})", "static_cast<C{3}&>({0})", "std::as_const({0})", "C{1}({0})"});
    return fmt::format(fmt::runtime(form), object.name, object.of_class, below(9), ancestor(object.of_class));
}

ProgramWriter::Number ProgramWriter::call(int depth) {
    const int choice = below(8);
    if (const Variable* object = choice < 2 ? find(Kind::Object) : nullptr) {
        const std::string argument = object_argument(*object);
        if (has_class_overloads_ && chance(50)) {
            return {fmt::format("{}({})", any_of({"nearest", "by_value", "by_reference", "category", "forwarded"}),
                                argument)};
        }
        return {
            fmt::format("{}.{}({})", argument, any_of({"dynamic", "hidden", "outer", "C0::dynamic"}), fitting(depth)),
            true};
    }
    const std::string a = fitting(depth);
    const std::string b = fitting(depth);
    if (const Variable* lambda = choice == 2 ? find(Kind::Function) : nullptr) {
        return {fmt::format("{}({})", lambda->name, a), true};
    }
    if (choice < 5 && !functions_.empty()) {
        return {fmt::format("{}({}, {})", any(functions_), a, b), true};
    }
    if (choice < 7 && has_templates_) {
        const std::string form = any_of(
            {"folded({0}, {1}, {2})", "Cell<{3}>({0}).mixed({1})", "Cell<{3}, 3>({0}).get()", "Traits<{3}>::value",
             "Traits<decltype({0} + {1})>::value", "shape(std::make_pair({0}, {1}))", "shape({0})",
             "typename_of<{3}>({0})", "(Cell<{3}>({0}) + Cell<{3}>({1})).get()", "(Cell<{3}>({0}) * {1})"});
        return {fmt::format(fmt::runtime(form), a, b, literal().text, number_type()), true};
    }
    const std::string form =
        any_of({"chosen({0})", "chosen({0} + {1})", "std::min<{2}>({0}, {1})", "std::max<{2}>({0}, {1})",
                "sizeof({0} * {1})", "std::floor(+{0})", "std::abs(int({0}) % 999)", "std::sqrt(fit({0} * 1.0f))"});
    return {fmt::format(fmt::runtime(form), a, b, number_type()), true};
}

ProgramWriter::Number ProgramWriter::question(int depth) {
    const Kind kind = any<Kind>({Kind::Vector, Kind::Map, Kind::Text});
    const Variable* found = find(kind);
    if (!found) {
        return literal();
    }
    const Variable variable = *found;
    const std::string form =
        kind == Kind::Vector
            ? any_of({"{0}.size()", "{0}.front()", "{0}.back()", "(*std::max_element({0}.begin(), {0}.end()))",
                      "std::count({0}.begin(), {0}.end(), {1})", "std::accumulate({0}.begin(), {0}.end(), 0.5)",
                      "(*{0}.rbegin())"})
        : kind == Kind::Map
            ? any_of({"{0}.size()", "{0}.count({1} % 5)", "{0}.begin()->second", "{0}.rbegin()->first",
                      "({0}.lower_bound({1} % 5) == {0}.end())"})
            : any_of({"{0}.size()", "{0}[size_t({1}) % {0}.size()]", "{0}.find('1')", "({0} < \"b\")", "{0}.back()"});
    return {fmt::format(fmt::runtime(form), variable.name, integer(depth)),
            is_real(variable.type) || form.find("0.5") != std::string::npos};
}

ProgramWriter::Number ProgramWriter::number(int depth) {
    const int choice = depth <= 0 ? below(4) : below(12);
    if (const Variable* constant = choice == 0 ? find(Kind::Constant) : nullptr) {
        return {constant->name, is_real(constant->type)};
    }
    if (choice < 4) {
        const Number variable = choice > 1 ? place(depth) : Number{};
        return variable.text.empty() ? literal() : variable;
    }
    return choice < 9 ? operation(depth - 1) : choice < 11 ? call(depth - 1) : question(depth - 1);
}

} // namespace lw
