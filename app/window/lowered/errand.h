#pragma once

#include <QThreadPool>

namespace lw {

/// One kind of short work that is done off the window's thread, of which only the latest result is wanted.
class Errand : public QObject {
public:
    Errand() { pool_.setMaxThreadCount(1); }

    /// `done` gets what `work` gives, on the window's thread, unless this is run again or dropped first.
    template <typename Work, typename Done>
    void run(Work work, Done done) {
        drop();
        pool_.start([this, work, done, ticket = ticket_] {
            try {
                const auto deliver = [this, done, ticket, result = work()] {
                    if (ticket == ticket_) {
                        done(result);
                    }
                };
                QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
            } catch (const std::exception& error) {
                // A fault in explaining the code must not cost the user's text.
                qWarning("loopwright: internal error: %s", error.what());
            }
        });
    }

    void drop() {
        pool_.clear();
        ticket_++;
    }

private:
    int64_t ticket_ = 0;
    /// It waits for its work as it goes.
    QThreadPool pool_;
};

} // namespace lw
