#pragma once

#include "app/window/live_link.h"

#include <QAction>

namespace lw {

/// A change of target that would get the document further than the present one does. It is invisible while there is
/// none.
class TargetOffer : public QAction {
    Q_OBJECT

public:
    TargetOffer(LiveLink& link, QObject* parent);

signals:
    void taken(const std::string& target);

private:
    void consider(const FailedResult& failure);
    void offer_stand_in();
    void offer(const QString& text, const QString& reason, const Target& target);

    LiveLink& link_;
    std::string target_;
};

/// Whether an error says that the schedule needs a target with a GPU.
bool needs_a_gpu(const FailedResult& failure);

} // namespace lw
