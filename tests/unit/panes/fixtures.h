#pragma once

#include "engine/analysis/nest.h"
#include "engine/analysis/profile.h"
#include "views/common/selection/selection.h"

#include <gmock/gmock.h>

class QWidget;

namespace lw {

/// A tiled two-stage blur, as the analyses would describe it:
///
///     parallel yo > allocate blur_x, for yi > (for x > vector > blur_x), (for xi > vector > blur_y)
struct BlurFixture : testing::Test {
    BlurFixture();

    static constexpr StageId blur_x{0};
    static constexpr StageId blur_y{1};

    Selection selection;
    std::shared_ptr<Nest> nest = std::make_shared<Nest>();
    std::shared_ptr<Profile> profile = std::make_shared<Profile>();
};

/// Its place is numbered as given, and its key is "STAGE NAME".
Nest::Node loop_node(int place, StageId stage, LoopKind kind, const std::string& name, std::vector<Nest::Node> body);
Nest::Node compute_node(int place, StageId stage);

void show_at(QWidget& widget, int width, int height);
void click(QWidget& widget, int x, int y);
void press(QWidget& widget, Qt::Key key, Qt::KeyboardModifiers modifiers = {});

} // namespace lw
