FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /out/crow ./cmd/crow

# Alpine has the certificates that HTTPS needs, and a wget for the health check.
FROM alpine:3.22
RUN adduser -D -u 10001 crow && install -d -m 700 -o crow -g crow /crow
COPY --from=build /out/crow /usr/local/bin/crow
USER 10001:10001
ENV CROW_HOME=/crow CROW_MODEL_DIR=/crow/models CROW_GATEWAY_BIND=0.0.0.0 PORT=3001
VOLUME /crow
EXPOSE 3001
HEALTHCHECK --start-period=1m CMD ["sh", "-c", "wget -q -Y off -O /dev/null http://127.0.0.1:$PORT/health"]
ENTRYPOINT ["crow"]
CMD ["serve"]
