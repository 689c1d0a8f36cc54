#include "tests/support/privatehome.h"
#include "tests/support/suites.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    const coalescope::test::PrivateHome home;
    const QCoreApplication application(argc, argv);
    return coalescope::test::runSuites(QCoreApplication::arguments());
}
