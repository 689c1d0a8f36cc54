#include "tests/support/windowdriver.h"

#include "app/session/document/safefile.h"
#include "app/window/shell/themechoice.h"
#include "app/window/stage/stage.h"
#include "tests/support/scenechecks.h"
#include "views/widgets/picture/requestcanvas.h"
#include "views/widgets/results/glossarylabel.h"

#include <QtWidgets>

namespace coalescope::test {
namespace {

void activate(QWidget* window)
{
    window->activateWindow();
    if (!QTest::qWaitForWindowActive(window))
        failTest("The window did not take the keyboard");
}

/// Answers the next modal dialog, once it is shown.
class DialogAnswerer : public QObject {
public:
    DialogAnswerer(std::function<void(QDialog*)> answer, QObject* parent)
        : QObject(parent)
        , m_answer(std::move(answer))
    {
        qApp->installEventFilter(this);
    }

private:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* dialog = qobject_cast<QDialog*>(watched);
        if (event->type() != QEvent::Show || !dialog || !dialog->isModal() || dialog->property("answered").toBool())
            return false;
        dialog->setProperty("answered", true);
        qApp->removeEventFilter(this);
        QMetaObject::invokeMethod(dialog, [this, dialog] { answer(dialog); }, Qt::QueuedConnection);
        return false;
    }

    void answer(QDialog* dialog) const
    {
        try {
            m_answer(dialog);
        } catch (const TestEnded&) {
            // The test has failed, but an exception may not pass through the dialog's event loop.
            dialog->reject();
        }
    }

    std::function<void(QDialog*)> m_answer;
};

} // namespace

WindowDriver::WindowDriver(const QSize& size)
{
    if (qApp->styleSheet().isEmpty())
        applyChosenTheme();
    window.resize(size);
    window.show();
    if (!QTest::qWaitForWindowActive(&window))
        failTest("The window did not open");
    settle();
}

QWidget* WindowDriver::findVisible(const QString& name, const QMetaObject& type)
{
    for (QWidget* widget : window.findChildren<QWidget*>(name)) {
        if (widget->isVisible() && type.cast(widget))
            return widget;
    }
    failTest(QString("No %1 named '%2' is visible").arg(type.className(), name));
}

bool WindowDriver::shows(const QString& name)
{
    const QList<QWidget*> widgets = window.findChildren<QWidget*>(name);
    return std::any_of(widgets.begin(), widgets.end(), [](QWidget* widget) { return widget->isVisible(); });
}

QString WindowDriver::label(const QString& name)
{
    if (!shows(name))
        return {};
    const auto* rich = qobject_cast<GlossaryLabel*>(find(name));
    return rich ? rich->words() : find<QLabel>(name)->text();
}

QString WindowDriver::picture()
{
    return textOf(window.stage().canvas().scene());
}

void WindowDriver::settle()
{
    const auto idle = [this] { return !window.workspace().evaluator.busy() && !LatestJob::anyRunning(); };
    do {
        waitUntil("background work to end", idle);
        QCoreApplication::processEvents();
    } while (!idle());
}

void WindowDriver::click(const QString& name)
{
    auto* button = find<QAbstractButton>(name);
    QTest::mouseClick(button, Qt::LeftButton, {}, {std::min(10, button->width() / 2), button->height() / 2});
    settle();
}

void WindowDriver::choose(const QString& combo, const QString& itemStart)
{
    auto* box = find<QComboBox>(combo);
    const int wanted = box->findText(itemStart, Qt::MatchContains);
    if (wanted < 0)
        failTest(QString("'%1' has no item '%2'").arg(combo, itemStart));
    QTest::keyClick(box, Qt::Key_F4);
    QTest::keyClick(box->view(), Qt::Key_Home);
    for (int i = 0; i < wanted; ++i)
        QTest::keyClick(box->view(), Qt::Key_Down);
    QTest::keyClick(box->view(), Qt::Key_Return);
    settle();
}

void WindowDriver::type(const QString& name, const QString& text)
{
    QWidget* field = find(name);
    activate(field->window());
    field->setFocus();
    QTest::keySequence(field, QKeySequence::SelectAll);
    QTest::keyClicks(field, text);
    if (text.isEmpty())
        QTest::keyClick(field, Qt::Key_Delete);
    if (!qobject_cast<QPlainTextEdit*>(field))
        QTest::keyClick(field, field->window() == &window ? Qt::Key_Return : Qt::Key_Tab);
    settle();
}

void WindowDriver::paste(const QString& name, const QString& text)
{
    QApplication::clipboard()->setText(text);
    find(name)->setFocus();
    press("Ctrl+A");
    press("Ctrl+V");
}

void WindowDriver::press(const QString& keys)
{
    QWidget* target = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window;
    activate(target);
    QTest::keySequence(target->windowHandle(), QKeySequence(keys));
    settle();
}

void WindowDriver::trigger(const QString& action)
{
    window.findChild<QAction*>(action)->trigger();
    settle();
}

void WindowDriver::drop(const QString& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter(QPoint(500, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release(QPointF(500, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &release);
    settle();
}

QString WindowDriver::write(const QString& name, const std::string& content)
{
    writeFileSafely(folder.filePath(name), QByteArray::fromStdString(content));
    return folder.filePath(name);
}

QWidget* WindowDriver::canvas()
{
    return window.stage().canvas().viewport();
}

QPoint WindowDriver::spot(Hotspot::Kind kind, int index)
{
    RequestCanvas& view = window.stage().canvas();
    for (const Hotspot& spot : view.scene().hotspots) {
        if (spot.kind == kind && spot.index == index)
            return view.fromScene(spot.rect.center()).toPoint();
    }
    failTest("The picture has no such spot");
}

QPoint WindowDriver::address(std::int64_t offset)
{
    RequestCanvas& view = window.stage().canvas();
    const Address wanted = window.stage().livePicture()->shown.origin + static_cast<Address>(offset);
    for (const Hotspot& spot : view.scene().hotspots) {
        if (spot.kind == Hotspot::Kind::Memory && wanted - spot.address < static_cast<Address>(spot.bytes)) {
            const qreal x
                = spot.rect.left() + (static_cast<qreal>(wanted - spot.address) + 2) / spot.bytes * spot.rect.width();
            return view.fromScene({x, spot.rect.center().y()}).toPoint();
        }
    }
    failTest("The picture does not show this address");
}

void WindowDriver::hover(QWidget* widget, const QPoint& at)
{
    QTest::mouseMove(widget->window()->windowHandle(), widget->mapTo(widget->window(), at));
}

void WindowDriver::drag(QWidget* widget, const QPoint& from, const QPoint& to)
{
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    for (int step = 1; step <= 4; ++step) {
        QTest::mouseMove(widget, from + (to - from) * step / 4);
        widget->repaint();
    }
    QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    settle();
}

void WindowDriver::onDialog(std::function<void(QDialog*)> answer)
{
    new DialogAnswerer(std::move(answer), &window);
}

void WindowDriver::onMessage(int button)
{
    onDialog([this, button](QDialog* dialog) {
        auto* box = qobject_cast<QMessageBox*>(dialog);
        message = box->text();
        QTest::mouseClick(box->button(static_cast<QMessageBox::StandardButton>(button)), Qt::LeftButton);
    });
}

void WindowDriver::onFileDialog(const QString& path)
{
    onDialog([path](QDialog* dialog) {
        auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
        // A suggested file that exists is selected, and would outrank the name.
        dialog->findChild<QAbstractItemView*>("listView")->clearSelection();
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
    });
}

} // namespace coalescope::test
