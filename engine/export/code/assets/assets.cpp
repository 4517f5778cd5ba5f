#include "engine/export/code/assets/assets.h"

#include <map>

namespace lw {

std::string_view export_asset(std::string_view path) {
    using namespace std::string_view_literals;
    static const std::map<std::string_view, std::string_view> assets{
#include "export_assets.inc"
    };
    return assets.at(path);
}

} // namespace lw
