paths:
  /api/v1/scenes:
    get:
      operationId: listScenes
      summary: The scenes, with the ids that exports give them and their households
      x-roles: [maintainer]
      parameters:
        - {name: volunteer, in: query, schema: {type: integer}}
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        200:
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [scenes, next]
                properties:
                  next: {$ref: "#/components/schemas/Next"}
                  scenes:
                    type: array
                    items:
                      type: object
                      required: [id, name, pseudonym, household, volunteer, volunteer_name, images]
                      properties:
                        id: {type: integer}
                        name: {type: string}
                        pseudonym: {type: string, description: Merged scenes share one}
                        household: {type: [string, "null"]}
                        volunteer: {type: [integer, "null"]}
                        volunteer_name: {type: [string, "null"]}
                        images: {type: integer}
  /api/v1/scenes/merge:
    post:
      operationId: mergeScenes
      summary: Say that scenes are one room, or in one home, so that splits keep them together
      x-roles: [maintainer]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [scenes, as]
              properties:
                scenes: {type: array, minItems: 2, maxItems: 1000, items: {type: integer}}
                as: {enum: [scene, household], description: One scene is also one household}
      responses:
        204: {$ref: "#/components/responses/Done"}
