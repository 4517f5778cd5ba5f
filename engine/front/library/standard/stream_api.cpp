// Printing from host code, and string streams. All streams have one type.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/standard/standard.h"
#include "engine/ir/print.h"
#include "engine/target/registry.h"

#include <fmt/printf.h>

#include <sstream>

namespace lw::front {
namespace {

constexpr int64_t widest_field = 1000;

/// The extra of a stream, whose text is what has been written. Its index is negative if it prints instead.
struct StreamState {
    std::ios::fmtflags flags = std::ios::dec | std::ios::skipws;
    int precision = 6;
    int width = 0;
    char fill = ' ';
    size_t read = 0;
    bool has_ended = false;
    bool has_failed = false;
    /// It stands for a file, so what is written to it is dropped.
    bool is_file = false;
    /// As a file, it is meant for reading, and so cannot be opened.
    bool reads_file = false;
    bool is_open = false;
};

StreamState& state_of(const Value& stream) {
    if (!stream->extra.has_value()) {
        throw Rejection(stream.span, "this file is not open: its pointer is null");
    }
    return *std::any_cast<StreamState>(&stream->extra);
}

Value make_stream(Call& c) {
    Value stream = c.interpreter.make(plain_type(Kind::Stream), c.span);
    stream->extra = StreamState{};
    stream->index = c.entry.name == "ostream" ? 0 : -1;
    stream->text = c.has(0) ? c.text(0) : "";
    return stream;
}

/// Host code must do the same wherever it is read, and is read again at each edit, so it gets no files.
void open_file(const Call& c, const Value& stream) {
    StreamState& state = state_of(stream);
    state.is_open = !state.reads_file;
    state.has_failed = state.reads_file;
    c.builder.warn(c.span,
                   state.reads_file
                       ? fmt::format("host code cannot read files here, so '{}' counts as missing", c.text(0))
                       : fmt::format("host code writes no files here, so what goes to '{}' is dropped", c.text(0)));
}

Value make_file(Call& c) {
    const bool is_c = c.entry.name == "fopen";
    Value stream = c.interpreter.make(plain_type(Kind::Stream), c.span);
    stream->extra = StreamState{.is_file = true, .reads_file = is_c ? c.text(1).starts_with("r") : c.integer(1) != 0};
    stream->index = 0;
    if (is_c || !c.text(0).empty()) {
        open_file(c, stream);
    }
    if (is_c && state_of(stream).has_failed) {
        stream->extra.reset();
    }
    return stream;
}

void write_to(Interpreter& interpreter, Builder& builder, const Value& stream, std::string_view text) {
    interpreter.spend(stream.span, std::ssize(text) / 8);
    if (state_of(stream).is_file) {
        return;
    }
    if (stream->index < 0) {
        builder.print(text);
    } else {
        stream->text += text;
    }
}

std::optional<std::string> formatted(const Value& value, const StreamState& state) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out.flags(state.flags);
    out.precision(state.precision);
    out.width(state.width);
    out.fill(state.fill);
    const Scalar number = value->number;
    if (value->type->is_textual()) {
        out << value->text;
    } else if (value.kind() == Kind::Type) {
        out << spell_type(*value.object);
    } else if (value.kind() == Kind::Target) {
        out << halide_string(value->as<Target>());
    } else if (value.kind() == Kind::Expr) {
        out << (value->expr ? to_string(value->expr) : "(undefined)");
    } else if (!value->type->is_arithmetic()) {
        return std::nullopt;
    } else if (number.type.is_bool()) {
        out << (number.payload != 0);
    } else if (number.type.is_float()) {
        out << number.to_double();
    } else if (number.type.bits == 8) {
        out << static_cast<char>(number.payload);
    } else if (number.type.is_uint()) {
        out << static_cast<uint64_t>(number.payload);
    } else if (number.type.bits == 16) {
        out << static_cast<int16_t>(number.payload);
    } else if (number.type.bits == 64) {
        out << number.payload;
    } else {
        out << static_cast<int32_t>(number.payload);
    }
    return out.str();
}

/// Gives `read` what has not been read yet, and keeps how far it got.
template <typename Read>
void read_from(Interpreter& interpreter, const Value& stream, const Read& read) {
    StreamState& state = state_of(stream);
    interpreter.spend(stream.span, std::ssize(stream->text) / 64);
    std::istringstream in(stream->text.substr(std::min(state.read, stream->text.size())));
    in.imbue(std::locale::classic());
    in.flags(state.flags);
    if (!state.has_failed) {
        read(in);
        state.has_failed = in.fail();
        state.has_ended = in.eof();
        state.read = stream->text.size() - static_cast<size_t>(std::max<std::streamsize>(in.rdbuf()->in_avail(), 0));
    }
}

void read_value(std::istream& in, Object& target) {
    const Type type = target.type->number;
    target.is_unset = false;
    if (target.type->is(Kind::String)) {
        in >> target.text;
    } else if (char letter = 0; type.bits == 8 && !type.is_bool()) {
        target.number = in >> letter ? Scalar::from_int(type, letter) : target.number;
    } else if (double real = target.number.to_double(); type.is_float()) {
        in >> real;
        target.number = Scalar::from_double(type, real);
    } else {
        int64_t whole = target.number.payload;
        in >> whole;
        target.number = Scalar::from_int(type, whole);
    }
}

Value read_line(Call& c) {
    if (!c.args[1].is_lvalue || c.args[1].is_const) {
        throw Rejection(c.args[1].span, "'getline' needs a string variable to read into");
    }
    const char end = c.has(2) ? static_cast<char>(c.integer(2)) : '\n';
    read_from(c.interpreter, c.args[0], [&](std::istream& in) { std::getline(in, c.args[1]->text, end); });
    return c.args[0];
}

/// `get`, `peek` and `ignore`.
Value read_character(Call& c) {
    int character = EOF;
    read_from(c.interpreter, c.self, [&](std::istream& in) {
        if (c.entry.name == "ignore") {
            in.ignore(c.has(0) ? c.integer(0) : 1, c.has(1) ? static_cast<int>(c.integer(1)) : EOF);
        } else {
            character = c.entry.name == "peek" ? in.peek() : in.get();
        }
    });
    if (c.entry.name == "get" && c.has(0) && character != EOF) {
        c.interpreter.assign(c.args[0], c.give_int(character), c.span);
    }
    return c.has(0) || c.entry.name == "ignore" ? c.self : c.give_int(character);
}

/// What a manipulator such as `std::setw` does.
Value set_format(Call& c) {
    using Flags = std::ios;
    static constexpr std::tuple<std::string_view, Flags::fmtflags, Flags::fmtflags> switches[] = {
        {"fixed", Flags::fixed, Flags::floatfield},
        {"scientific", Flags::scientific, Flags::floatfield},
        {"defaultfloat", {}, Flags::floatfield},
        {"hex", Flags::hex, Flags::basefield},
        {"dec", Flags::dec, Flags::basefield},
        {"boolalpha", Flags::boolalpha, Flags::boolalpha},
        {"oct", Flags::oct, Flags::basefield},
        {"showpos", Flags::showpos, Flags::showpos},
        {"uppercase", Flags::uppercase, Flags::uppercase},
        {"noboolalpha", {}, Flags::boolalpha},
        {"hexfloat", Flags::floatfield, Flags::floatfield},
        {"noshowpos", {}, Flags::showpos},
        {"showpoint", Flags::showpoint, Flags::showpoint},
        {"noshowpoint", {}, Flags::showpoint},
        {"showbase", Flags::showbase, Flags::showbase},
        {"noshowbase", {}, Flags::showbase},
        {"nouppercase", {}, Flags::uppercase},
        {"skipws", Flags::skipws, Flags::skipws},
        {"noskipws", {}, Flags::skipws},
        {"internal", Flags::internal, Flags::adjustfield},
        {"left", Flags::left, Flags::adjustfield},
        {"right", Flags::right, Flags::adjustfield}};

    StreamState& state = state_of(c.self);
    const auto amount = static_cast<int>(std::clamp<int64_t>(c.integer(1), 0, widest_field));
    state.width = c.text(0) == "setw" ? amount : state.width;
    state.precision = c.text(0) == "setprecision" ? amount : state.precision;
    state.fill = c.text(0) == "setfill" ? static_cast<char>(amount) : state.fill;
    for (const auto& [name, flag, group] : switches) {
        state.flags = name == c.text(0) ? (state.flags & ~group) | flag : state.flags;
    }
    return c.self;
}

/// One conversion of `printf`, such as `%5.2f`.
std::string printed_value(const std::string& conversion, const Value& value) {
    const char letter = conversion.back();
    const bool wants_float = std::string_view("fFeEgGaA").find(letter) != std::string_view::npos;
    const bool suits = letter == 's' ? value.kind() == Kind::Text
                                     : value->type->is_arithmetic() && value->number.type.is_float() == wants_float;
    // A width of four digits is already more than a line.
    constexpr size_t longest_conversion = 9;
    if (!suits || conversion.size() > longest_conversion) {
        throw Rejection(value.span, "'{}' cannot print a '{}'", conversion, value->type->name);
    }
    try {
        return letter == 's' ? fmt::sprintf(conversion, value->text)
               : wants_float ? fmt::sprintf(conversion, value->number.to_double())
                             : fmt::sprintf(conversion, value->number.payload);
    } catch (const fmt::format_error&) {
        throw unsupported(value.span, fmt::format("the conversion '{}'", conversion));
    }
}

/// The format is the argument at `next`, and the values follow it.
std::string printed_text(const Call& c, size_t next) {
    std::string text;
    std::string_view rest = c.text(next++);
    while (!rest.empty()) {
        const size_t end =
            rest[0] == '%' ? rest.find_first_not_of("0123456789.-+ #*lhzjtL", 1) : std::string_view::npos;
        std::string piece(rest.substr(0, end == std::string_view::npos ? rest.find('%', 1) : end + 1));
        rest.remove_prefix(piece.size());
        for (size_t star = 0;
             end != std::string_view::npos && c.has(next) && (star = piece.find('*')) != std::string::npos;) {
            piece.replace(star, 1, std::to_string(c.interpreter.to_integer(c.args[next++])));
        }
        if (end != std::string_view::npos && piece != "%%" && !c.has(next)) {
            throw Rejection(c.span, "there is no value for '{}' to print", piece);
        }
        if (end != std::string_view::npos && piece != "%%") {
            const Value value = Interpreter::decay(c.args[next++]);
            piece =
                printed_value(piece, piece.back() == 's' && (value->type->is_c_array() || value.kind() == Kind::Pointer)
                                         ? c.interpreter.convert(value, plain_type(Kind::Text))
                                         : value);
        } else if (piece == "%%") {
            piece = "%";
        }
        c.interpreter.spend(c.span, std::ssize(piece) / 8);
        text += piece;
    }
    return text;
}

/// For `vprintf` and its kin, the last argument gives way to those that it lists.
void spread_arguments(Call& c) {
    if (c.entry.name.starts_with("v")) {
        const Value list = c.args.back();
        c.args.pop_back();
        for (size_t i = 0; i < list->parts.size(); i++) {
            c.args.push_back(list.part(i, list.span));
        }
    }
}

Value print_formatted(Call& c) {
    spread_arguments(c);
    const bool has_stream = c.entry.name.ends_with("fprintf");
    const std::string text = c.entry.name == "puts" ? c.text(0) + "\n" : printed_text(c, has_stream ? 1 : 0);
    if (has_stream) {
        write_to(c.interpreter, c.builder, c.args[0], text);
    } else {
        c.builder.print(text);
    }
    return c.give_int(std::ssize(text));
}

Value put_text(Call& c) {
    const std::string text =
        c.args[0]->type->is_textual() ? c.text(0) : std::string(1, static_cast<char>(c.integer(0)));
    if (c.has(1) || c.self.object) {
        write_to(c.interpreter, c.builder, c.has(1) ? c.args[1] : c.self, text);
    } else {
        c.builder.print(text);
    }
    return c.self.object ? c.self : c.give_int(text.empty() ? 0 : text[0]);
}

Value write_block(Call& c) {
    const Value& stream = c.self.object ? c.self : c.args[3];
    const auto count = static_cast<int64_t>(static_cast<uint64_t>(c.integer(1)) * (c.self.object ? 1 : c.integer(2)));
    if (!state_of(stream).is_file) {
        write_to(c.interpreter, c.builder, stream, c.interpreter.read_bytes(c.args[0], count, c.span));
    }
    return c.self.object ? c.self : c.give_size(c.integer(2));
}

Value print_into_array(Call& c) {
    spread_arguments(c);
    const bool is_limited = c.entry.name.ends_with("snprintf");
    const std::string text = printed_text(c, is_limited ? 2 : 1);
    if (!is_limited || c.integer(1) != 0) {
        c.interpreter.write_bytes(c.args[0], text.substr(0, is_limited ? c.integer(1) - 1 : text.size()) + '\0',
                                  c.args[0].span);
    }
    return c.give_int(std::ssize(text));
}

Value set_measure(Call& c) {
    int& measure = c.entry.name == "width" ? state_of(c.self).width : state_of(c.self).precision;
    return c.give_int(std::exchange(
        measure, c.has(0) ? static_cast<int>(std::clamp<int64_t>(c.integer(0), 0, widest_field)) : measure));
}

/// `flags`, `setf` and `unsetf`, which give the flags as they were.
Value change_flags(Call& c) {
    std::ios::fmtflags& flags = state_of(c.self).flags;
    const auto before = static_cast<int64_t>(flags);
    if (c.has(0)) {
        const int64_t group = c.entry.name == "flags" ? -1 : c.args.back()->number.payload;
        flags =
            static_cast<std::ios::fmtflags>((before & ~group) | (c.entry.name == "unsetf" ? 0 : c.integer(0) & group));
    }
    return c.give_int(before);
}

Value close_file(Call& c) {
    state_of(c.self.object ? c.self : c.args[0]).is_open = false;
    return c.give_int(0);
}

const HostType* stream_type(const TypeRequest&) {
    return plain_type(Kind::Stream);
}

constexpr ApiEntry stream_rows[] = {
    {"std", "ostream", "", "", nullptr, stream_type},
    {"std", "istream", "", "", nullptr, stream_type},
    {"std", "stringstream", "", "", nullptr, stream_type},
    {"std", "ostringstream", "", "", nullptr, stream_type},
    {"std", "istringstream", "", "", nullptr, stream_type},
    {"ostream", "ostream", "(string text = none)", "", make_stream},
    {"ostream", "str", "()", "", [](Call& c) { return c.give(c.self->text); }},
    {"ostream", "str", "(string text)", "",
     [](Call& c) {
         c.self->text = c.text(0);
         state_of(c.self).read = 0;
         return c.give_nothing();
     }},
    {"ostream", "clear", "()", "",
     [](Call& c) {
         state_of(c.self).has_failed = false;
         state_of(c.self).has_ended = false;
         return c.give_nothing();
     }},
    {"ostream", "fail", "()", "", [](Call& c) { return c.give_bool(state_of(c.self).has_failed); }},
    {"ostream", "bad", "()", "", [](Call& c) { return c.give_bool(false); }},
    {"ostream", "good", "()", "", [](Call& c) { return c.give_bool(!state_of(c.self).has_failed); }},
    {"ostream", "eof", "()", "", [](Call& c) { return c.give_bool(state_of(c.self).has_ended); }},
    {"ostream", "width", "(int width = none)", "", set_measure},
    {"ostream", "precision", "(int digits = none)", "", set_measure},
    {"ostream", "get", "(any character = none)", "", read_character},
    {"ostream", "peek", "()", "", read_character},
    {"ostream", "ignore", "(int64_t count = 1, int last = none)", "", read_character},
    {"ostream", "fill", "(char character)", "",
     [](Call& c) { return c.give_int(std::exchange(state_of(c.self).fill, static_cast<char>(c.integer(0)))); }},
    {"ostream", "tellp", "()", "",
     [](Call& c) { return c.give(Scalar{Type::signed_int(64), std::ssize(c.self->text)}); }},
    {"C", "putc", "(int character, ostream file)", "", put_text},
    {"ostream", "flags", "(int flags = none)", "", change_flags},
    {"ostream", "setf", "(int flags, int group = none)", "", change_flags},
    {"ostream", "unsetf", "(int flags)", "", change_flags},
    {"ostream", "seekg", "(size_t position)", "",
     [](Call& c) {
         state_of(c.self).read = c.integer(0);
         state_of(c.self).has_ended = false;
         return c.self;
     }},
    {"ostream", "put", "(char character)", "", put_text},
    {"ostream", "write", "(any data, size_t count)", "", write_block},
    {"ostream", "is_open", "()", "", [](Call& c) { return c.give_bool(state_of(c.self).is_open); }},
    {"ostream", "close", "()", "", close_file},
    {"ostream", "open", "(string path, int mode = none)", "",
     [](Call& c) {
         open_file(c, c.self);
         return c.give_nothing();
     }},
    {"std", "__file", "(string path, bool reads)", "", make_file},
    {"C", "FILE", "", "", nullptr,
     [](const TypeRequest& r) { return r.types.intern({.kind = Kind::Void, .name = "FILE"}); }},
    {"C", "fopen", "(string path, string mode)", "", make_file},
    {"C", "fclose", "(ostream file)", "", close_file},
    {"C", "fwrite", "(any data, size_t size, size_t count, ostream file)", "", write_block},
    {"C", "fputs", "(string text, ostream file)", "", put_text},
    {"C", "fputc", "(int character, ostream file)", "", put_text},
    {"C", "putchar", "(int character)", "", put_text},
    {"C", "vprintf", "(string format, any list)", "", print_formatted},
    {"C", "vfprintf", "(ostream stream, string format, any list)", "", print_formatted},
    {"C", "vsprintf", "(any array, string format, any list)", "", print_into_array},
    {"C", "vsnprintf", "(any array, size_t size, string format, any list)", "", print_into_array},
    {"ostream", "flush", "()", "", [](Call& c) { return c.self; }},
    {"ostream", "__set", "(string name, int amount)", "", set_format},
    {"std", "getline", "(ostream stream, string line, char end = newline)", "", read_line},
    {"std", "endl", "", "", [](Call& c) { return c.give(std::string("\n")); }},
    {"std", "flush", "", "", [](Call& c) { return c.give(std::string()); }},

    {"C", "stdout", "", "", make_stream},
    {"C", "stderr", "", "", make_stream},
    {"C", "fflush", "(ostream stream)", "", [](Call& c) { return c.give_int(0); }},
    {"C", "setbuf", "(ostream stream, any buffer)", "", [](Call& c) { return c.give_nothing(); }},
    {"C", "setvbuf", "(ostream stream, any buffer, int mode, number size)", "", [](Call& c) { return c.give_int(0); }},
    {"C", "puts", "(string text)", "", print_formatted},
    {"C", "printf", "(string format, any... values)", "", print_formatted},
    {"C", "fprintf", "(ostream stream, string format, any... values)", "", print_formatted},
    {"C", "sprintf", "(any array, string format, any... values)", "", print_into_array},
    {"C", "snprintf", "(any array, size_t size, string format, any... values)", "", print_into_array},
};

} // namespace

std::optional<std::string> streamed_text(const Value& value) {
    return value->type->is_textual() ? value->text : formatted(value, {});
}

bool use_stream(Interpreter& interpreter, Builder& builder, std::string_view op, const Value& stream,
                const Value& value) {
    if (op == ">>" && value.is_lvalue && !value.is_const &&
        (value.kind() == Kind::Number || value.kind() == Kind::String)) {
        read_from(interpreter, stream, [&](std::istream& in) { read_value(in, *value.object); });
        return true;
    }
    const bool is_expr = is_symbolic(value->type);
    const std::optional<std::string> text =
        op != "<<" ? std::nullopt
                   : formatted(is_expr ? interpreter.convert(value, plain_type(Kind::Expr)) : value, state_of(stream));
    if (text) {
        write_to(interpreter, builder, stream, *text);
        state_of(stream).width = 0;
    }
    return text.has_value();
}

bool stream_has_failed(const Object& stream) {
    return !stream.extra.has_value() || stream.as<StreamState>().has_failed;
}

ApiRows stream_api() {
    return stream_rows;
}

} // namespace lw::front
