#include "engine/analysis/plain_loops/c_names.h"

#include <fmt/core.h>

#include <cctype>

namespace lw::plain {
namespace {

/// C's own words, and the functions that a listing may call.
constexpr std::string_view reserved_words =
    " auto bool break case char const continue default do double else enum extern false float for goto if inline int "
    "long register restrict return short signed sizeof static struct switch true typedef union unsigned void volatile "
    "while abs llabs absd min max clamp divide modulo shift_left shift_right popcount leading_zeros trailing_zeros "
    "bits_of float_with_bits double_with_bits printf prefetch barrier semaphore acquire release fabs floor ceil rint "
    "trunc sqrt exp log pow sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh NAN INFINITY ";

/// `blur.x.min` gives `blur_x_min`, and `pyramid[3]` gives `pyramid_3`.
std::string as_identifier(std::string_view name) {
    std::string word;
    for (const char letter : name) {
        const auto byte = static_cast<unsigned char>(letter);
        if (std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80) {
            word += letter;
        } else if (!word.empty() && !word.ends_with('_')) {
            word += '_';
        }
    }
    if (word.ends_with('_') && !name.ends_with('_')) {
        word.pop_back();
    }
    if (word.empty() || std::isdigit(static_cast<unsigned char>(word[0])) != 0) {
        word.insert(0, "_");
    }
    return reserved_words.find(fmt::format(" {} ", word)) == std::string_view::npos ? word : word + '_';
}

} // namespace

Names::Names(const Ir& ir) : ir_(ir) {
    for (const BufferInfo& buffer : ir.buffers) {
        buffer_names_.insert(as_identifier(buffer.name));
    }
}

std::string Names::take(std::initializer_list<std::string_view> wishes) {
    const auto is_free = [&](const std::string& name) {
        return !buffer_names_.contains(name) && !taken_.contains(name);
    };
    std::string name;
    for (const std::string_view wish : wishes) {
        name = as_identifier(wish);
        if (is_free(name)) {
            break;
        }
    }
    const std::string stem = name;
    for (int copy = 2; !is_free(name); copy++) {
        name = fmt::format("{}_{}", stem, copy);
    }
    taken_.insert(name);
    return in_order_.emplace_back(std::move(name));
}

const std::string& Names::bind(VarId var, std::string_view owner) {
    const std::string& name = ir_[var].name;
    const bool names_owner = owner.empty() || name.starts_with(fmt::format("{}.", owner));
    return variables_[var] = take({name, names_owner ? name : fmt::format("{}.{}", owner, name)});
}

const std::string& Names::bind(BufferId buffer) {
    const std::string name = as_identifier(ir_.buffers[buffer].name);
    buffer_names_.erase(name);
    buffers_[buffer] = take({name});
    buffer_names_.insert(name);
    return buffers_[buffer];
}

void Names::leave(size_t scope) {
    for (; in_order_.size() > scope; in_order_.pop_back()) {
        taken_.erase(in_order_.back());
    }
}

} // namespace lw::plain
