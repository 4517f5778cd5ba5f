#include "app/slides/film.h"

#include "app/slides/footer.h"
#include "views/common/style/theme.h"

#include <QPainter>

#include <algorithm>

namespace lw {
namespace {

/// A picture is laid out at least this wide, so that a single small grid is not blown up.
constexpr int least_picture_width = 800;
/// Below this, text could not be read, and it is better for the cells to shrink.
constexpr double least_film_scale = 0.8;
/// Over the width.
constexpr double tallest_picture = 0.7;
constexpr size_t palette_samples = 12;

} // namespace

Film::Film(PlayState state, const FilmOptions& options)
    : state_(std::move(state)), shots_(pace_film(state_.end(), options.seconds)) {
    state_.chosen = {};
    const QSize natural = picture_.natural_size(state_);
    const int wanted = std::max({natural.width(), least_picture_width, qRound(natural.height() / tallest_picture)});
    const int width = std::min(wanted, qRound(options.width / least_film_scale));
    picture_size_ = {width, std::min(natural.height(), qRound(width * tallest_picture))};
    scale_ = static_cast<double>(options.width) / width;
    size_ = {options.width, qRound((picture_size_.height() + film_footer_height) * scale_)};
}

std::vector<Tick> Film::samples() const {
    const size_t count = std::min(shots_.size(), palette_samples);
    std::vector<Tick> ticks(count);
    for (size_t i = 0; i < count; i++) {
        ticks[i] = shots_[i * (shots_.size() - 1) / std::max<size_t>(count - 1, 1)].tick;
    }
    return ticks;
}

QImage Film::frame(Tick tick) {
    state_.tick = tick;
    QImage picture = picture_.render(state_, picture_size_, scale_);
    picture.setDevicePixelRatio(1);
    QImage frame(size_, QImage::Format_RGB32);
    frame.fill(theme().window);
    QPainter painter(&frame);
    painter.drawImage(QPoint(), picture);
    painter.translate(0, picture.height());
    painter.scale(scale_, scale_);
    paint_film_footer(painter, picture_size_.width(), state_);
    return frame;
}

std::span<const Rgb> pixels_of(const QImage& frame) {
    return {reinterpret_cast<const Rgb*>(frame.constBits()), static_cast<size_t>(frame.sizeInBytes()) / sizeof(Rgb)};
}

std::vector<Rgb> theme_colours() {
    const Theme& t = theme();
    std::vector<Rgb> colours;
    for (const QColor& colour : {t.pane, t.window, t.raised, t.line, t.edge, t.text, t.muted, t.faint, t.accent}) {
        colours.push_back(colour.rgb());
    }
    std::ranges::transform(t.stages, std::back_inserter(colours), &QColor::rgb);
    return colours;
}

} // namespace lw
