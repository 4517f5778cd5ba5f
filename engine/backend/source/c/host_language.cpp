#include "engine/backend/source/c/host_language.h"

#include "engine/backend/source/c/library/function.h"
#include "engine/backend/source/c/names.h"

#include <algorithm>

namespace lw::source::c {

std::string HostLanguage::type(Type type) const {
    return type_name(type);
}

bool HostLanguage::is_keyword(std::string_view word) const {
    return is_c_keyword(word);
}

bool HostLanguage::is_type(std::string_view word) const {
    const bool is_vector = word.find_first_of("iuf") == 0 && std::ranges::count(word, 'x') == 1 && word.size() >= 4 &&
                           word.find_first_not_of("0123456789x", 1) == std::string_view::npos;
    return is_vector || word.ends_with("_t") || word == "float" || word == "double" || word == "bool" ||
           word == "lw_run";
}

bool HostLanguage::is_reserved(std::string_view word) const {
    return is_reserved_in_c(word);
}

} // namespace lw::source::c
