#pragma once

#include "app/slides/film_options.h"
#include "app/slides/pacing.h"
#include "engine/export/gif/gif.h"
#include "views/playback/picture/playback_picture.h"

namespace lw {

/// The frames of a playback: the canvas's picture over a footer, in the theme in force. For the GUI thread alone.
class Film {
public:
    /// The state's tick and chosen cell do not count.
    Film(PlayState state, const FilmOptions& options);

    const std::vector<Shot>& shots() const { return shots_; }
    /// A few from all over the run, to choose a palette from.
    std::vector<Tick> samples() const;
    /// In pixels.
    QSize size() const { return size_; }
    /// What the picture is drawn with.
    QSize picture_size() const { return picture_size_; }
    double scale() const { return scale_; }

    QImage frame(Tick tick);

private:
    PlayState state_;
    PlaybackPicture picture_;
    std::vector<Shot> shots_;
    QSize picture_size_;
    double scale_ = 1;
    QSize size_;
};

/// Of a frame.
std::span<const Rgb> pixels_of(const QImage& frame);
/// Those of the theme in force, which a GIF is to keep exactly.
std::vector<Rgb> theme_colours();

} // namespace lw
