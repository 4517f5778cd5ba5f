#pragma once

#include "app/window/live_link.h"

#include <set>

namespace lw {

class ImageView;
class Workbench;

/// Fetches the values of the stages that the Image pane wants, for each revision. It belongs to the Workbench.
class ImageFeed : public QObject {
public:
    ImageFeed(LiveLink& link, Workbench& bench);

    /// Brings the pane forward with the image of a Func or an input.
    void show(const std::string& name);

private:
    void take_lowered(const LoweredResult& result);
    void take_image(const StageImageResult& result);
    void ask_for_next();

    LiveLink& link_;
    Workbench& bench_;
    ImageView& view_;
    /// The Funcs that need a run of their own, and the buffer that holds each of the others.
    std::map<std::string, FuncId> stages_;
    std::map<std::string, std::string> buffers_;
    /// These three are of the latest revision.
    bool is_lowered_ = false;
    std::string asked_;
    std::set<std::string> given_;
};

} // namespace lw
