package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * One operation of the API.
 *
 * @param parameters the names that its query may hold
 */
record Route(String method, String path, List<String> parameters, Action action) {
    interface Action {
        void answer(ApiRequest request) throws IOException, InterruptedException;
    }

    static Route get(String path, Function<ApiRequest, JsonNode> answer, String... parameters) {
        return new Route("GET", path, List.of(parameters), request -> request.reply(answer.apply(request)));
    }

    static Route post(String path, Function<ApiRequest, JsonNode> answer) {
        return new Route("POST", path, List.of(), request -> request.reply(answer.apply(request)));
    }
}
