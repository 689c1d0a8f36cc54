#include "app/session/document/latestjob.h"

#include <QCoreApplication>
#include <QSemaphore>

namespace coalescope {

LatestJob::LatestJob(QObject* parent)
    : QObject(parent)
{
    // One for the latest job, and one for a cancelled job that has not noticed yet.
    m_pool.setMaxThreadCount(2);
    // Parsers recurse, and some platforms give threads a small stack.
    m_pool.setStackSize(16 << 20);
}

LatestJob::~LatestJob()
{
    blockSignals(true);
    cancel();
    m_pool.waitForDone();
}

void LatestJob::start(Work work, std::chrono::milliseconds patience)
{
    if (m_cancel)
        *m_cancel = true;
    else
        ++runningCount;
    m_pool.clear();
    m_cancel = std::make_shared<std::atomic<bool>>(false);
    emit runningChanged();

    const auto done = std::make_shared<QSemaphore>();
    m_pool.start([this, work = std::move(work), cancelled = m_cancel, done] {
        const Post post = [&](std::function<void()> action) {
            QMetaObject::invokeMethod(
                this,
                [cancelled, action = std::move(action)] {
                    if (!*cancelled)
                        action();
                },
                Qt::QueuedConnection);
        };
        const auto fail = [&](const InputError& error) { post([this, error] { emit failed(error); }); };
        try {
            work({cancelled.get(), [&](double fraction) { post([this, fraction] { emit progressed(fraction); }); }},
                 post);
        } catch (const InputError& error) {
            fail(error);
        } catch (const std::bad_alloc&) {
            fail(InputError("there is not enough memory for this input"));
        } catch (const std::exception& error) {
            fail(InputError(error.what()));
        }
        post([this] { cancel(); });
        done->release();
    });
    if (patience.count() > 0 && done->tryAcquire(1, static_cast<int>(patience.count())))
        QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
}

void LatestJob::cancel()
{
    if (!m_cancel)
        return;
    *std::exchange(m_cancel, nullptr) = true;
    --runningCount;
    emit runningChanged();
}

} // namespace coalescope
