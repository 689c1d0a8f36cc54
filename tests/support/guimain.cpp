#include "tests/support/privatehome.h"
#include "tests/support/suites.h"

#include <QApplication>

int main(int argc, char** argv)
{
    const coalescope::test::PrivateHome home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
#ifdef Q_OS_WIN
    // There the offscreen platform knows no fonts but those of this folder.
    qputenv("QT_QPA_FONTDIR", COALESCOPE_BUILD_DIR "/fonts");
#endif
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    return coalescope::test::runSuites(QApplication::arguments());
}
