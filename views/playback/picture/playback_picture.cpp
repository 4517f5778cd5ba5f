#include "views/playback/picture/playback_picture.h"

#include "views/canvas/render/renderer.h"
#include "views/canvas/scene.h"
#include "views/common/fonts.h"
#include "views/common/theme.h"

namespace lw {

struct PlaybackPicture::Parts {
    Scene scene;
    std::shared_ptr<CanvasRenderer> renderer = CanvasRenderer::shared();
};

PlaybackPicture::PlaybackPicture() : parts_(std::make_unique<Parts>()) {}

PlaybackPicture::~PlaybackPicture() = default;

QSize PlaybackPicture::natural_size(const PlayState&) {
    return {1200, 520};
}

QImage PlaybackPicture::render(const PlayState& state, QSize size, double scale) {
    return parts_->scene.render(
        size, scale, theme().pane,
        [&](Drawing& drawing) {
            drawing.text({12, 12}, Qt::AlignLeft, QString("tick %1").arg(state.tick), ui_font(), theme().text);
        },
        [&](const CanvasFrame& frame) { return parts_->renderer->render(frame); });
}

} // namespace lw
