#include "views/image/picture_maker.h"

#include "engine/base/cancel.h"
#include "engine/live/system/footprint.h"

namespace lw::image {

void PictureMaker::ask(std::vector<Wish> wishes) {
    if (wishes == wanted_) {
        return;
    }
    wanted_ = std::move(wishes);
    if (!worker_.joinable()) {
        start();
    }
}

// Work under way is finished, not cancelled: a dragged slider would otherwise show nothing until it stopped.
void PictureMaker::start() {
    worker_ = std::jthread([this, wishes = wanted_, previous = latest_](const std::stop_token& stop) {
        lower_priority();
        std::optional<Pictures> pictures;
        try {
            pictures = prepare(wishes, previous, stop);
        } catch (const Cancelled&) {
            return;
        } catch (const std::bad_alloc&) {
            pictures.reset();
        }
        QMetaObject::invokeMethod(this, [this, pictures, wishes] { finish(pictures, wishes); }, Qt::QueuedConnection);
    });
}

void PictureMaker::finish(const std::optional<Pictures>& pictures, const std::vector<Wish>& wishes) {
    worker_.join();
    latest_ = pictures.value_or(Pictures());
    if (wishes != wanted_) {
        start();
    }
    if (!pictures) {
        emit ran_out_of_memory();
    } else if (!wanted_.empty()) {
        emit made(*pictures);
    }
}

} // namespace lw::image
