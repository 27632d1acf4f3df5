package dev.troupe.app.web;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.service.ChangeQuery.Writer;
import dev.troupe.app.service.ChangeSet;
import dev.troupe.app.service.ChangeSets;
import dev.troupe.app.service.FileAuthors.Author;
import dev.troupe.app.service.RunService;
import dev.troupe.app.service.SourceLines;
import dev.troupe.app.view.PatternJson;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.FilePatch;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the changes of a run by file and by pattern, the work that is not on its branch, and the files that it read. */
final class DiffApi {
    static final int MAX_PATCH_BYTES = 256 << 10;
    private static final int MAX_NAMED_FILES = 3;
    private static final int MAX_AUTHORS = 50;

    private enum Order {
        COMMONEST,
        RAREST
    }

    private final RunCache cache;
    private final RunService service;
    private final ChangeSets sets;

    DiffApi(RunCache cache, RunService service) {
        this.cache = cache;
        this.service = service;
        this.sets = new ChangeSets(service);
    }

    List<Route> routes() {
        return List.of(
                filtered("changes", this::files, "pattern", "offset", "limit"),
                filtered("patterns", this::patterns, "order", "offset", "limit"),
                filtered("diff", this::patch, "pattern", "path"),
                Route.get(
                        "/api/runs/{run}/unlanded",
                        request -> UnlandedWork.page(cache.track(cache.find(request)), request),
                        "offset",
                        "limit"),
                Route.get("/api/runs/{run}/source", this::source, "path", "offset", "limit"));
    }

    /** Makes a route that takes the filters which choose a set of changes. */
    private Route filtered(String name, BiFunction<RunView, ApiRequest, JsonNode> answer, String... parameters) {
        return Route.get(
                "/api/runs/{run}/" + name,
                request -> answer.apply(cache.view(cache.find(request)), request),
                Stream.concat(Stream.of("agent", "task", "by", "undone", "search"), Stream.of(parameters))
                        .toArray(String[]::new));
    }

    private JsonNode files(RunView run, ApiRequest request) {
        ChangeSets.Found found = select(run, request);
        List<ChangeSet.Entry> files = matching(found.set(), request);
        ObjectNode json = Json.object()
                .put("total", files.size())
                .put("on_branch", found.set().onBranch())
                .put("current", found.current());
        ArrayNode tasks = json.putArray("tasks");
        run.state().tasks().listed().stream()
                .filter(task -> task.isDone() && task.landing().commit() != null)
                .map(DiffApi::planId)
                .distinct()
                .limit(ApiRequest.MAX_PAGE_ITEMS)
                .forEach(tasks::add);
        ArrayNode page = json.putArray("files");
        request.page(files).forEach(file -> page.add(file(found.set(), file)));
        return json;
    }

    private static String planId(TaskState task) {
        return task.shard() == null ? task.id() : task.spec().id();
    }

    private JsonNode patterns(RunView run, ApiRequest request) {
        Order order = requireNonNullElse(
                request.query("order").ifPresent(value -> value.choice(Order.class)), Order.COMMONEST);
        ChangeSet set = select(run, request).set();
        // A change of whole files, such as a rename, has no lines, and is as common as its files are many.
        Comparator<DiffPattern> rarest = Comparator.comparingInt(
                pattern -> Math.max(pattern.count(), pattern.files().size()));
        List<DiffPattern> all = set.patterns(search(request)).stream()
                .sorted(order == Order.RAREST ? rarest : rarest.reversed())
                .toList();
        ObjectNode json = Json.object().put("total", all.size());
        ArrayNode page = json.putArray("patterns");
        Map<String, String> shownNames = new HashMap<>();
        for (ChangeSet.Entry file : set.files("")) {
            if (file.change().path().contains("\\x")) {
                shownNames.put(decodedPath(file), file.change().path());
            }
        }
        for (DiffPattern pattern : request.page(all)) {
            ObjectNode item = page.addObject()
                    .put("id", idOf(pattern))
                    .put("kind", Text.label(pattern.kind()))
                    .put("count", pattern.count())
                    .put("before", pattern.before())
                    .put("after", pattern.after())
                    .put("file_count", pattern.files().size());
            PatternJson.addUnusual(item, pattern, name -> shownNames.getOrDefault(name, name));
            ArrayNode names = item.putArray("files");
            pattern.files().stream()
                    .limit(MAX_NAMED_FILES)
                    .forEach(name -> names.add(shownNames.getOrDefault(name, name)));
        }
        return json;
    }

    /** The id outlasts a landing that makes the pattern commoner, which its place in the list would not. */
    private static String idOf(DiffPattern pattern) {
        return Hashes.shortOf(
                String.join("\n", pattern.kind().name(), pattern.files().get(0), pattern.before(), pattern.after()),
                12);
    }

    private JsonNode patch(RunView run, ApiRequest request) {
        ChangeSet set = select(run, request).set();
        String path = path(request);
        ChangeSet.Entry file = set.files("").stream()
                .filter(known -> known.change().path().equals(path))
                .findFirst()
                .orElseThrow(() -> ApiError.notFound(
                        "'" + Text.line(path, 200) + "' has not changed. Pick a file from the list of changes."));
        List<ChangeSet.Entry> files = matching(set, request);
        int index = files.indexOf(file);
        FilePatch patch = set.patch(file, MAX_PATCH_BYTES);
        return file(set, file)
                .put("patch", patch.text())
                .put("cut", patch.isCut())
                .put("added", patch.added())
                .put("deleted", patch.deleted())
                .put("index", index < 0 ? null : index)
                .put(
                        "previous",
                        index < 1 ? null : files.get(index - 1).change().path())
                .put(
                        "next",
                        index + 1 == files.size()
                                ? null
                                : files.get(index + 1).change().path());
    }

    private JsonNode source(ApiRequest request) {
        RunView run = cache.view(cache.find(request));
        String path = path(request);
        int offset = request.number("offset", 0);
        int limit = request.limit();
        return Json.MAPPER.valueToTree(
                ApiError.orNotFound(() -> SourceLines.read(service.repository(), run.state(), path, offset, limit)));
    }

    /** Blank space at either end is part of a file's name, so the parameter is taken as it came. */
    private static String path(ApiRequest request) {
        String path = request.context().queryParam("path");
        return path == null || path.isEmpty() ? request.query("path").text() : path;
    }

    private static ObjectNode file(ChangeSet set, ChangeSet.Entry file) {
        ObjectNode json = RunJson.file(file.change());
        List<Author> authors = set.authors(file);
        ArrayNode shown = json.put("author_count", authors.size()).putArray("authors");
        authors.stream()
                .limit(MAX_AUTHORS)
                .forEach(author -> shown.addObject()
                        .put("task", author.task())
                        .put("by", author.by() == null ? null : Text.label(author.by())));
        return json;
    }

    private static List<ChangeSet.Entry> matching(ChangeSet set, ApiRequest request) {
        List<ChangeSet.Entry> files = set.files(search(request));
        String id = request.text("pattern");
        if (id == null) {
            return files;
        }
        Set<String> paths = set.patterns(search(request)).stream()
                .filter(pattern -> idOf(pattern).equals(id))
                .findFirst()
                .map(pattern -> Set.copyOf(pattern.files()))
                .orElseThrow(() -> ApiError.notFound("these changes have no pattern '" + Text.line(id, 40)
                        + "'. Pick one from the list of patterns, which changes as work lands."));
        return files.stream().filter(file -> paths.contains(decodedPath(file))).toList();
    }

    private static String decodedPath(ChangeSet.Entry file) {
        return file.steps().get(0).decoded().path();
    }

    private static String search(ApiRequest request) {
        return requireNonNullElse(request.text("search"), "");
    }

    private ChangeSets.Found select(RunView run, ApiRequest request) {
        String agent = request.text("agent");
        String task = request.text("task");
        if (agent != null && task != null) {
            throw new UserError("give either agent or task.");
        }
        String id = agent == null ? task : agent;
        Writer by = request.query("by").ifPresent(value -> value.choice(Writer.class));
        ChangeSets.Whose whose = new ChangeSets.Whose(id, agent != null, by, undone(request, id, by));
        return ApiError.orNotFound(() -> sets.of(run, whose));
    }

    private @Nullable String undone(ApiRequest request, @Nullable String task, @Nullable Writer by) {
        if (!request.query("undone").isPresent()) {
            return null;
        } else if (task == null || by != null) {
            throw new UserError("undone goes with a task, and not with by.");
        }
        return UnlandedWork.undoneCommit(cache.track(cache.find(request)), task, request.number("undone", 0));
    }
}
