#include "app/planner/destination.h"

#include "app/fit/frameworks.h"
#include "app/planner/recipes.h"
#include "app/planner/rendering.h"
#include "db/catalog.h"
#include "db/names.h"
#include "probes/platform/tr.h"
#include "probes/version.h"

#include <algorithm>

namespace gpuready {
namespace {

QString siteIn(const QString& prefix, const QString& python, Shell shell) {
    return prefix + (shell == Shell::PowerShell ? QString(R"(\Lib\site-packages)")
                                                : "/lib/python" + leadingSegments(python, 2) + "/site-packages");
}

// Empty when pip may change the environment.
QString whyNotInPlace(const PlanContext& context, const QString& new_python, std::optional<Installer> asked) {
    const Environment* environment = context.environment;
    if (!new_python.isEmpty() && context.host.python.isEmpty()) {
        return Tr::tr("Make a new environment with Python %1.").arg(new_python);
    }
    if (!new_python.isEmpty()) {
        return Tr::tr("This build needs another Python, so make a new environment with Python %1.").arg(new_python);
    }
    if (environment == nullptr || (environment->path.isEmpty() && !environment->packages)) {
        return Tr::tr("Make a new Python environment, so that nothing else is disturbed.");
    }
    const Package* package = installedPackage(*environment, context.framework, context.catalog);
    const QString installer = package != nullptr ? package->installer : QString();
    if (!environment->missing_interpreter.isEmpty()) {
        return Tr::tr("The Python that this environment was made with is gone, so make a new one.");
    }
    if (installer == u"conda" && environment->kind != u"conda") {
        return Tr::tr("conda installed this %1, and pip would damage it, so make a new environment.")
            .arg(titleOf(context.framework));
    }
    if (asked == Installer::Conda && environment->kind != u"conda") {
        return Tr::tr("Make a new conda environment.");
    }
    // Nothing of a container, or of Windows, depends on its Python. Below Program Files only administrators may write.
    const bool is_users_own =
        package != nullptr && (inContainer(context.snapshot) ||
                               (context.host.os == Os::Windows && !package->location.contains(u"\\Program Files")));
    const bool is_shared = environment->kind == u"system" || environment->kind == u"store";
    if (environment->externally_managed == true || installer == u"system" || (is_shared && !is_users_own)) {
        return Tr::tr("Create a separate environment, so that this Python stays as it is.");
    }
    return {};
}

QString unusedFolderName(const PlanContext& context) {
    const QString stem = context.goal + "-env";
    QString name = stem;
    const auto has_name = [&](const Environment& environment) {
        return environment.path.endsWith('/' + name) || environment.path.endsWith('\\' + name);
    };
    for (int number = 2; std::ranges::any_of(context.snapshot.environments, has_name); ++number) {
        name = stem + '-' + QString::number(number);
    }
    return name;
}

QStringList venvMaker(const PlanContext& context, Shell shell) {
    const Environment* environment = context.environment;
    if (environment != nullptr && !environment->interpreter.isEmpty()) {
        return {environment->interpreter};
    }
    const QString python = leadingSegments(context.host.python, 2);
    if (shell == Shell::PowerShell) {
        return python.isEmpty() ? QStringList{"py"} : QStringList{"py", '-' + python};
    }
    return {"python" + (python.isEmpty() ? "3" : python)};
}

Destination freshWithConda(const PlanContext& context, const QString& why, const QString& python) {
    const Shell shell = shellOf(context.snapshot);
    const QString folder = (shell == Shell::PowerShell ? ".\\" : "./") + unusedFolderName(context);
    const Step create{why + ' ' + Tr::tr("To use it later, run \"%1\" in this folder.").arg("conda activate " + folder),
                      CreateEnvironment{.folder = folder, .uv_python = python, .with_conda = true}};
    return {.target = {shell == Shell::PowerShell ? folder + R"(\python.exe)" : interpreterIn(folder, shell)},
            .is_new = true,
            .preparation = {create},
            .folder = folder,
            .site = siteIn(folder, python, shell)};
}

Destination fresh(const PlanContext& context, const QString& why, const QString& new_python, Installer installer) {
    const Shell shell = shellOf(context.snapshot);
    const QString folder = unusedFolderName(context);
    const bool windows = shell == Shell::PowerShell;
    const bool uses_uv = installer == Installer::Uv;
    Destination destination{.target = {interpreterIn(windows ? ".\\" + folder : folder, shell), installer},
                            .is_new = true};

    const bool lacks_python = !new_python.isEmpty() ||
                              (context.environment != nullptr && !context.environment->missing_interpreter.isEmpty());
    const QString python = new_python.isEmpty() ? leadingSegments(context.host.python, 2) : new_python;
    if (installer == Installer::Conda) {
        return freshWithConda(context, why, python);
    }
    destination.folder = folder;
    destination.site = siteIn(folder, python, shell);
    // PowerShell refuses the activation script unless its policy has been changed.
    QString remark =
        ' ' + (windows
                   ? Tr::tr("To use it later, start your programs with %1 in place of python.")
                         .arg(destination.target.interpreter)
                   : Tr::tr("To use it later, run \"%1\" in this folder.").arg("source " + folder + "/bin/activate"));
    CreateEnvironment create{.folder = folder, .venv_python = venvMaker(context, shell)};
    if (uses_uv || lacks_python) {
        create = {.folder = folder, .uv_python = python, .adds_pip = !uses_uv};

    } else if (const System& system = context.snapshot.system; system.distro_id == u"debian" ||
                                                               system.distro_like.contains("debian") ||
                                                               system.distro_like.contains("ubuntu")) {
        remark += ' ' + Tr::tr("If Python says that ensurepip is missing, install the package that it names first.");
    }
    if (lacks_python && !uses_uv && windows) {
        destination.preparation.push_back({Tr::tr("Install uv, unless you have it, and then open a new terminal. It "
                                                  "fetches that Python for you. Without winget, see %1")
                                               .arg(context.catalog.link(u"uv")),
                                           Run{{"winget", "install", "--exact", "--id", "astral-sh.uv"}}});
    } else if (lacks_python && !uses_uv) {
        destination.preparation.push_back(
            {Tr::tr("Install uv, unless you have it. It fetches that Python without touching the system's: %1")
                 .arg(context.catalog.link(u"uv"))});
    }
    destination.preparation.push_back({why + remark, create});
    return destination;
}

Destination requested(const PlanContext& context, const NewEnvironment& place) {
    Destination destination{.target = {interpreterIn(place.folder, shellOf(context.snapshot))},
                            .is_new = true,
                            .folder = place.folder,
                            .site = siteIn(place.folder, context.host.python, shellOf(context.snapshot))};
    CreateEnvironment create{.folder = place.folder, .venv_python = {place.base_interpreter}};
    if (!place.uv.isEmpty()) {
        destination.target.installer = Installer::Uv;
        destination.target.uv = place.uv;
        // Without pip in it, "pip install" in the activated environment would reach some other Python.
        create = {.folder = place.folder,
                  .uv = place.uv,
                  .uv_python = place.base_interpreter.isEmpty() ? context.host.python : place.base_interpreter,
                  .adds_pip = place.wheels.isEmpty(),
                  .folder_exists = true,
                  .offline = !place.wheels.isEmpty()};
    }
    destination.preparation = {{Tr::tr("Make a new Python environment, so that nothing else is disturbed."), create}};
    return destination;
}

} // namespace

Destination destinationIn(const Environment& environment, std::optional<Installer> installer, Shell shell) {
    return {.target = targetIn(environment, installer),
            .folder = environment.path,
            .site = environment.kind == u"store" ? environment.path + R"(\site-packages)"
                                                 : siteIn(environment.path, environment.python, shell)};
}

PythonTarget condaTarget(const Destination& destination) {
    return {.installer = Installer::Conda, .prefix = destination.folder};
}

PythonTarget targetIn(const Environment& environment, std::optional<Installer> installer) {
    const bool user_site = environment.kind == u"user";
    // An embedded Python can't add pip to itself.
    const Installer usual =
        (environment.kind == u"uv" || environment.kind == u"embedded") && environment.has_pip != true ? Installer::Uv
                                                                                                      : Installer::Pip;
    // uv can't install into ~/.local.
    return {.interpreter = environment.interpreter.isEmpty() ? "python" : environment.interpreter,
            .installer = user_site || installer == Installer::Conda ? Installer::Pip : installer.value_or(usual),
            .user_site = user_site};
}

Install pipUpgrade(const PythonTarget& target) {
    return {.target = target, .requirements = {"pip"}, .mode = Install::Mode::Upgrade};
}

bool mayHaveOldPip(const Destination& destination, const Environment* environment) {
    const Package* pip = destination.is_new || environment == nullptr ? nullptr : environment->package(u"pip");
    return destination.target.installer == Installer::Pip &&
           (pip == nullptr || satisfies(pip->version, u">=23.2") != true);
}

QString interpreterIn(const QString& folder, Shell shell) {
    return folder + (shell == Shell::PowerShell ? R"(\Scripts\python.exe)" : "/bin/python");
}

Destination destinationFor(const PlanContext& context, const QString& new_python, const PlanRequest& request) {
    if (request.new_environment) {
        return requested(context, *request.new_environment);
    }
    if (const QString why = whyNotInPlace(context, new_python, request.installer); !why.isEmpty()) {
        const bool uses_conda = context.environment != nullptr && context.environment->kind == u"conda";
        return fresh(context, why, new_python,
                     request.installer.value_or(uses_conda ? Installer::Conda : Installer::Pip));
    }
    Destination destination = destinationIn(*context.environment, request.installer, shellOf(context.snapshot));
    if (destination.target.installer == Installer::Pip && context.environment->has_pip == false) {
        destination.preparation.push_back({Tr::tr("This environment has no pip yet: add it."),
                                           Run{{destination.target.interpreter, "-m", "ensurepip"}}});
    }
    return destination;
}

} // namespace gpuready
