#pragma once

#include "views/image/data/picture.h"

#include <QObject>

#include <thread>

namespace lw::image {

/// Prepares pictures on a thread of its own. Of the wishes that come while it is busy, it takes only the last.
class PictureMaker : public QObject {
    Q_OBJECT

public:
    void ask(std::vector<Wish> wishes);

signals:
    void made(const lw::image::Pictures& pictures);
    void ran_out_of_memory();

private:
    void start();
    void finish(const std::optional<Pictures>& pictures, const std::vector<Wish>& wishes);

    std::vector<Wish> wanted_;
    Pictures latest_;
    std::jthread worker_;
};

} // namespace lw::image
