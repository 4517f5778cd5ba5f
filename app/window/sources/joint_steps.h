#pragma once

#include <QObject>
#include <QPointer>

#include <deque>
#include <functional>
#include <vector>

namespace lw {

class CodeEdit;
class SourceTabs;

/// Changes to several files that are undone and redone together, from whichever of their editors.
class JointSteps : public QObject {
public:
    /// Does what else belongs to a step, when that is undone or redone.
    using Companion = std::function<void(bool is_undone)>;

    explicit JointSteps(SourceTabs& tabs);

    /// For another document.
    void clear() { steps_.clear(); }
    /// Gives each editor its text, and leaves one of those that changed in front.
    void apply(const std::vector<std::pair<CodeEdit*, QString>>& texts, Companion companion);

private:
    struct Part {
        QPointer<CodeEdit> code;
        QString before;
        QString after;
        /// The depth of the editor's undo stack, before and after.
        int depth_before = 0;
        int depth_after = 0;
    };
    struct Step {
        std::vector<Part> parts;
        Companion companion;
        bool is_undone = false;
    };

    void follow(const CodeEdit& code);

    SourceTabs& tabs_;
    /// The latest first.
    std::deque<Step> steps_;
    bool is_busy_ = false;
};

} // namespace lw
