#pragma once

#include "engine/live/request.h"
#include "engine/live/results.h"

#include <QMenu>
#include <QToolButton>

namespace lw {

/// The toolbar's box for the target, with a menu of those that this machine can run.
class TargetBox : public QToolButton {
    Q_OBJECT

public:
    TargetBox();

    /// As in a Request.
    const std::string& target() const { return target_; }
    void set_target(const std::string& target);
    void set_threads(int threads);

signals:
    void chosen();

private:
    void fill_menu();
    void choose(const std::string& target);
    void ask_for_target();
    void relabel();

    std::string target_;
    int threads_ = 0;
};

/// The toolbar's box for the size of the outputs.
class SizeBox : public QToolButton {
    Q_OBJECT

public:
    SizeBox();

    const SizeChoice& choice() const { return choice_; }
    void set_choice(const SizeChoice& choice);
    /// Shows the size that the choice came to.
    void set_outputs(const std::vector<Parameters::Buffer>& outputs);

signals:
    void chosen();

private:
    void fill_menu();
    void choose(const SizeChoice& choice);
    void ask_for_size();

    SizeChoice choice_;
    /// Of the first output.
    Shape shape_;
};

} // namespace lw
