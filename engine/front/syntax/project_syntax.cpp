#include "engine/front/syntax/project_syntax.h"

#include "engine/front/syntax/preprocessor.h"
#include "engine/pipeline/algorithm/rejection.h"

namespace lw::front {

void read_syntax(const FrontRequest& request, IsLibraryType is_library_type, Sources& sources, Syntax& syntax) {
    const auto [tokens, includes_math_h] = preprocess(request, sources, syntax.spellings);
    syntax.includes_math_h = includes_math_h;
    if (const std::optional<Diagnostic> error = unclosed_brace(tokens, sources)) {
        throw Rejection(*error);
    }
    parse(tokens, is_library_type, syntax);
}

} // namespace lw::front
