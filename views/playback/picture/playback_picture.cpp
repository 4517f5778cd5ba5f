#include "views/playback/picture/playback_picture.h"

#include "engine/live/playback/playback.h"
#include "views/canvas/render/renderer.h"
#include "views/canvas/scene.h"
#include "views/common/style/theme.h"
#include "views/playback/picture/board.h"
#include "views/playback/picture/board_paint.h"

namespace lw {

struct PlaybackPicture::Parts {
    /// Gives each runner the distances that its overlay needs.
    PlayState completed(PlayState state) {
        if (state.overlay != Overlay::Reuse) {
            return state;
        }
        measured.resize(state.runners.size());
        for (size_t i = 0; i < measured.size(); ++i) {
            Runner& runner = state.runners[i];
            const auto serves = [&](const Runner& known) {
                return known.playback == runner.playback && known.distances &&
                       known.distances->line_bytes == state.cache.line_bytes;
            };
            if (!serves(runner)) {
                runner.distances = serves(measured[i]) ? measured[i].distances
                                                       : std::make_shared<const ReuseDistances>(reuse_distances(
                                                             runner.playback->replay->trace(), state.cache.line_bytes));
            }
            measured[i] = runner;
        }
        return state;
    }

    board::Board board;
    std::vector<Runner> measured;
    Scene scene;
    std::shared_ptr<CanvasRenderer> renderer;
};

PlaybackPicture::PlaybackPicture() : parts_(std::make_unique<Parts>()) {}

PlaybackPicture::~PlaybackPicture() = default;

QSize PlaybackPicture::natural_size(const PlayState& state) {
    return parts_->board.natural_size(state);
}

QImage PlaybackPicture::render(const PlayState& state, QSize size, double scale) {
    if (!parts_->renderer) {
        parts_->renderer = CanvasRenderer::shared();
    }
    const board::DrawList list = parts_->board.draw_list(parts_->completed(state), size);
    return parts_->scene.render(
        size, scale, theme().pane, [&](Drawing& drawing) { board::paint_board(drawing, list); },
        [&](const CanvasFrame& frame) { return parts_->renderer->render(frame); },
        parts_->board.lay_out(state, size).arrangement.magnification);
}

} // namespace lw
